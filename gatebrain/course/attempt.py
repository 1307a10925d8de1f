"""One student at one step: what they have chosen, typed and asked for, and what is said to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from gatebrain.brains.brain import Brain
from gatebrain.circuits.live import LiveCircuit
from gatebrain.course.lesson import Choice, Lesson, LessonStep
from gatebrain.course.staging import Setup
from gatebrain.ui.scene import LessonKey, Prompt, Remark, Scene

MOST_TYPED = 16


@dataclass(eq=False)
class Attempt:
    """A student's try at one step. A goal once met stays met, so the student may play on."""

    setup: Setup
    index: int
    scene: Scene
    chosen: Choice | None = None
    typed: str = ""
    answered: float | None = None
    helps: int = 0  # how many times help was asked for
    lacking: str = ""
    is_met: bool = False
    is_hurried: bool = False  # Enter was pressed too soon

    @property
    def lesson(self) -> Lesson:
        return self.setup.lesson

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.index]

    def prompt(self) -> Prompt:
        return Prompt(
            self.lesson.title,
            self.index + 1,
            len(self.lesson.steps),
            self.step.then if self.chosen and self.step.then else self.step.text,
            is_reading=self.step.kind == "read",
            choices={letter: choice.text for letter, choice in self.open_choices.items()},
            typed=self.typed if self.wants_number else None,
            remarks=self.remarks,
            keys=list(self.keys()),
        )

    def keys(self) -> Iterator[LessonKey]:
        if self.is_done:
            is_last = self.index + 1 == len(self.lesson.steps)
            yield LessonKey("enter", "next", "Finish" if is_last else "Next")
        elif self.wants_number:
            yield LessonKey("enter", "check", "Check")
        if self.next_help:
            yield LessonKey("h", "help", self.next_help)
        if self.index:
            yield LessonKey("z", "back", "Back")
        if not self.is_done:
            yield LessonKey("j", "skip", "Skip")
        yield LessonKey("r", "reset", "Reset step")
        yield LessonKey("L", "leave", "Leave")

    @property
    def wants_choice(self) -> bool:
        """A prediction is made once, and then run. Any other question stays until it is right."""
        if not self.step.choices:
            return False
        return self.chosen is None or not (self.chosen.right or self.step.goal)

    @property
    def open_choices(self) -> dict[str, Choice]:
        """By letter, while the question is waiting for one."""
        return dict(zip("abc", self.step.choices)) if self.wants_choice else {}

    @property
    def wants_number(self) -> bool:
        answer, given = self.step.answer, self.answered
        return answer is not None and (given is None or abs(given - answer) > self.step.within)

    @property
    def is_done(self) -> bool:
        return not (self.wants_choice or self.wants_number) and (self.is_met or not self.step.goal)

    def observe(self, brain: Brain, live: LiveCircuit | None) -> None:
        if self.step.goal and not self.is_met:
            if brain.table is self.setup.brain.table:
                self.lacking = self.setup.lacking_in(brain, self.step, live)
            else:
                self.lacking = "This is not the step's brain. Press r to bring that back."
            self.is_met = not self.lacking

    def type(self, character: str) -> None:
        self.typed = (self.typed + character)[:MOST_TYPED]

    def submit(self) -> None:
        """A number or a fraction. Anything else is an answer that no step has."""
        top, slash, bottom = self.typed.replace(",", ".").partition("/")
        try:
            self.answered = float(top) / float(bottom if slash else 1)
        except (ValueError, ZeroDivisionError):
            self.answered = inf
        self.typed = ""

    @property
    def _helps(self) -> list[Remark]:
        step, solution = self.step, ""
        if self.wants_choice:
            solution = next(c.text for c in step.choices if c.right) if not step.goal else ""
        elif step.answer is not None:
            solution = f"{step.answer:g}. {step.done}"
        elif step.solution:
            solution = step.solution.text
        texts = {"Hint": step.hint, "Solution": solution}
        return [Remark("help", f"{kind}: {text}") for kind, text in texts.items() if text]

    @property
    def next_help(self) -> str | None:
        """ "Hint" or "Solution", while there is one to come."""
        left = [] if self.is_done else self._helps[self.helps :]
        return left[0].text.partition(":")[0] if left else None

    @property
    def remarks(self) -> list[Remark]:
        step, chosen = self.step, self.chosen
        if self.is_done and chosen:
            return [Remark("right" if chosen.right else "surprise", chosen.reply)]
        if self.is_done:
            return (
                [Remark("right", step.done or "Right.")]
                if step.goal or self.answered is not None
                else []
            )
        remarks = []
        if self.wants_choice and chosen:
            remarks.append(Remark("wrong", chosen.reply))
        elif self.wants_number and self.answered == inf:
            remarks.append(Remark("wrong", "Type one number, such as -2, 0.5 or 3/4."))
        elif self.wants_number and self.answered is not None:
            remarks.append(Remark("wrong", f"It is not {self.answered:g}. Try again."))
        elif step.goal and not self.wants_choice:
            said = f"You said: {chosen.text}. " if chosen else ""
            remarks.append(Remark("waiting", said + self.lacking))
        if self.is_hurried:
            return [*remarks, Remark("help", "Enter goes on once this step is done. j skips it.")]
        return remarks + self._helps[: self.helps][-1:]
