"""What activations, losses and optimisers share: a name, and a list of the built-in ones."""

from typing import Any, ClassVar


class Part:
    """A class that is written beside its base class is built in: the options and help list it."""

    built_in: ClassVar[dict[str, Any]]  # by name; each kind of part has its own
    is_built_in = False
    name: str

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__.lower())
        if "built_in" not in vars(cls):
            cls.is_built_in = cls.__module__.startswith("gatebrain.nn.")
            if cls.is_built_in:
                cls.built_in[cls.name] = cls()
            elif cls.name in cls.built_in:  # a student's ReLU must never pass for ours
                cls.name = f"my-{cls.name}"

    def __repr__(self) -> str:
        return self.name

    def stated(self, fact: str) -> Any:
        """A formula or an export, if this very class gives it. A parent's may no longer be true."""
        return vars(type(self)).get(fact)
