"""Makes a tree of a query's words, connectors and brackets, and writes the tree out again.

OR binds tightest, then `/5`, `/s` and `/p`, then AND, then NOT.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeGuard

from hushfind.query.notices import note
from hushfind.query.tokens import Token
from hushfind.wire.notices import Notice
from hushfind.wire.search import MAX_NESTING, MAX_OPERANDS, Distance, Occur


@dataclass
class Node:
    """A word or phrase, or what one kind of connector joins. Only AND has excluded children."""

    kind: Literal["word", "OR", "near", "AND"]
    children: list["Node"] = field(default_factory=list)
    occur: Occur = "should"
    token: Token = Token("")  # noqa: RUF009 (It is frozen.)
    title: bool = False
    distances: list[Distance] = field(default_factory=list)

    def alternatives(self) -> list["Node"]:
        """Return what its OR joins, or else itself."""
        return self.children if self.kind == "OR" else [self]

    def nesting(self) -> int:
        """Return how many levels of AND it has."""
        return (self.kind == "AND") + max((each.nesting() for each in self.children), default=0)


Item = Node | Token  # An operand or a connector.


def balanced(tokens: list[Token], notices: list[Notice]) -> tuple[list[Token], int]:
    """Return the tokens less the brackets that have no partner, and how deep the rest go."""
    opened, stray = [], []
    for at, token in enumerate(tokens):
        if token.kind == "(":
            opened.append(at)
        elif token.kind == ")" and opened:
            opened.pop()
        elif token.kind == ")":
            stray.append(at)
    for at in stray[:1] + opened[:1]:
        note(notices, "bracket", tokens[at].kind)
    dropped, depth, deepest = {*stray, *opened}, 0, 0
    kept = [token for at, token in enumerate(tokens) if at not in dropped]
    for token in kept:
        deepest = max(deepest, depth := depth + (token.kind == "(") - (token.kind == ")"))
    return kept, deepest


def without_brackets(tokens: list[Token]) -> list[Token]:
    """Return the tokens as if no bracket had been typed."""
    return [token for token in tokens if token.kind not in ("(", ")")]


def is_boolean(tokens: list[Token]) -> bool:
    """Say whether every word is required. If not, its brackets are only punctuation."""
    kinds = {token.kind for token in tokens}
    if kinds & {"AND", "NOT", "near"} or kinds >= {"OR", "("}:
        return True
    return any(t.name == "title" or (t.kind == "(" and t.occur != "should") for t in tokens)


def tree(tokens: list[Token], notices: list[Notice]) -> Node:
    """Return the AND of all that balanced tokens ask for."""
    levels: list[tuple[Token, bool, list[Item]]] = [(Token(""), False, [])]
    for token in tokens:
        opener, in_title, items = levels[-1]
        title = in_title or token.name == "title"
        if token.kind == "(":
            levels.append((token, title, []))
        elif token.kind == ")":
            levels.pop()
            if children := _conjuncts(items, notices):
                levels[-1][2].append(replace(_all_of(children), occur=opener.occur))
        elif token.kind == "word":
            items.append(Node("word", occur=token.occur, token=token, title=title))
        else:
            items.append(token)
    return Node("AND", _conjuncts(levels[0][2], notices))


def is_too_deep(root: Node) -> bool:
    """Say whether a tree has more levels than a request can hold."""
    return root.nesting() - 1 > MAX_NESTING


def described(node: Node, is_strict: bool) -> str:
    """Return a query that means the same, with each connector and bracket written out."""

    def inner(child: Node) -> str:
        text = described(child, is_strict)
        return f"({text})" if is_strict and child.kind != "word" else text

    if node.kind == "word":
        token = node.token
        text = f'"{token.value}"' if token.quoted else token.value.replace('"', "")
        name = "title" if node.title else token.name
        sign = "" if is_strict else {"should": "", "must": "+", "not": "-"}[node.occur]
        return f"{sign}{name}:{text}" if name else sign + text
    if node.kind == "OR":
        return " OR ".join(map(inner, node.children))
    if node.kind == "near":
        steps = zip(node.distances, node.children[1:], strict=True)
        return inner(node.children[0]) + "".join(f" {_near(d)} {inner(c)}" for d, c in steps)
    if not is_strict:
        return " ".join(map(inner, node.children))
    if len(node.children) == 1 and node.children[0].occur != "not":
        return described(node.children[0], is_strict)
    wanted = " AND ".join(inner(each) for each in node.children if each.occur != "not")
    unwanted = "".join(f" NOT {inner(each)}" for each in node.children if each.occur == "not")
    return (wanted + unwanted).lstrip(" ")


def _near(distance: Distance) -> str:
    return f"/{distance[0] if isinstance(distance, str) else distance}"


def _all_of(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 and nodes[0].occur != "not" else Node("AND", nodes)


def _conjuncts(items: list[Item], notices: list[Notice]) -> list[Node]:
    """Return all that one pair of brackets requires or excludes."""
    runs: list[list[Node]] = [[]]  # Each but the first follows a NOT.
    for item in _join_near(_join_alternatives(_connected(items, notices)), notices):
        if isinstance(item, Token):
            runs += [[]] if item.kind == "NOT" else []
        elif item.occur == "not":
            runs[0].append(item)
        else:
            runs[-1] += item.children if item.kind == "AND" else [item]
    return runs[0] + [replace(_all_of(run), occur="not") for run in runs[1:]]


def _connected(items: list[Item], notices: list[Notice]) -> list[Item]:
    """Leave out the connectors that lack an operand. Only AND takes one with a `-`."""
    kept: list[Item] = []
    for at, item in enumerate(items):
        if isinstance(item, Token):
            before, after = kept[-1] if kept else None, items[at + 1 : at + 3]
            if item.kind in ("AND", "OR") and after and _is_a(after[0], "NOT"):
                after = after[1:]
            sides = after[:1] if item.kind == "NOT" else [before, *after[:1]]
            is_joined = after and all(
                isinstance(side, Node) and (side.occur != "not" or item.kind == "AND")
                for side in sides
            )
            if not is_joined:
                note(notices, "dangling", item.source)
                continue
        kept.append(item)
    return kept


def _is_a(item: Item | None, kind: str) -> TypeGuard[Token]:
    return isinstance(item, Token) and item.kind == kind


def _join_alternatives(items: list[Item]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        follows_or_not = len(joined) > 2 and _is_a(joined[-2], "OR") and _is_a(joined[-1], "NOT")
        if isinstance(item, Node) and follows_or_not:
            joined.pop()
            item = Node("AND", [replace(item, occur="not")])
        left = joined[-2] if len(joined) > 1 and _is_a(joined[-1], "OR") else None
        if isinstance(item, Node) and isinstance(left, Node):
            occur: Occur = "must" if "must" in (left.occur, item.occur) else "should"
            joined[-2:] = [Node("OR", left.alternatives() + item.alternatives(), occur)]
        else:
            joined.append(item)
    return joined


def _join_near(items: list[Item], notices: list[Notice]) -> list[Item]:
    joined: list[Item] = []
    chain = None  # The last that was made here. One in brackets cannot be added to.
    for item in items:
        left, connector = joined[-2:] if len(joined) > 1 else (None, None)
        if not (_is_a(connector, "near") and isinstance(left, Node) and isinstance(item, Node)):
            joined.append(item)
            continue
        operands = [*(left.children if left is chain else [left]), item]
        words = [word for operand in operands for word in operand.alternatives()]
        title = words[0].title
        if len(operands) > MAX_OPERANDS or any(w.kind != "word" or w.title != title for w in words):
            note(notices, "operand", connector.source)
            joined[-1] = item
        else:
            distances = [*left.distances, connector.distance]
            joined[-2:] = [chain := Node("near", operands, title=title, distances=distances)]
    return joined
