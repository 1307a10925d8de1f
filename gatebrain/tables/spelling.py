"""Whether typed text is an expression or a file's name. It is quick to import: no parser."""

import re

_OPERATOR = re.compile(
    r"[=&|^!~+*'’‘′´\u0304\u0305¬∧∨⊕⊻⊼⊽↑↓⊙≡↔⇔⟷⟺→⇒⟶⟹·⋅∙•×∑∏(]|->|/\\|\\/"
    r"|(?<![^\s()])(not|n?and|n?or|xn?or|nxor)(?![^\s()])",
    re.IGNORECASE,
)
# With no operator at all, only letters side by side are a product: `A B` and `x1x2`.
_PRODUCT = re.compile(r"[^\W\d]\d*(\s+[^\W\d]\d*)+|([^\W\d]\d+){2,}")
_NO_PATH = re.compile(r"/\\|\\/|\\(?=sum|prod)|#.*")
_SUFFIX = re.compile(
    r"\.(csv|tsv|txt|md|tex|pla|cmp|data|json|bench|blif|hdl|s?v|prog|circ|dig|xlsx?|ods|png|jpe?g"
    r"|pdf)$",
    re.IGNORECASE,
)


def looks_like_file_name(text: str) -> bool:
    if _SUFFIX.search(text):
        return True
    return re.search(r"[/\\]", _NO_PATH.sub("", text)) is not None


def is_expression(text: str) -> bool:
    if looks_like_file_name(text):
        return False
    return bool(_OPERATOR.search(text) or _PRODUCT.fullmatch(text.strip()))
