"""The decisions that make a kernel, as a tree that can be replayed and cut down.

A generator asks for numbers, and makes 0 the simplest answer. Any tree then gives
a well-defined kernel, so one shrinker serves every generator.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Tree:
    numbers: list[int] = field(default_factory=list)
    parts: list["Tree"] = field(default_factory=list)


class Choices:
    """Fills `tree` from `chance`, or without that replays it."""

    def __init__(self, tree: Tree, chance: random.Random | None = None) -> None:
        self.tree, self.chance = tree, chance
        self.numbers, self.parts = iter(tree.numbers), iter(tree.parts)

    def below(self, limit: int) -> int:
        if not self.chance:
            return next(self.numbers, 0) % limit
        self.tree.numbers.append(self.chance.randrange(limit))
        return self.tree.numbers[-1]

    def among(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_in(self, count: int) -> bool:
        return self.below(count) == count - 1

    def part(self) -> "Choices":
        if not self.chance:
            return Choices(next(self.parts, Tree()))
        self.tree.parts.append(Tree())
        return Choices(self.tree.parts[-1], self.chance)

    def several(self, least: int, most: int) -> list["Choices"]:
        """A replay may give fewer than `least`."""
        holder = self.part()
        known = min(len(holder.tree.parts), most)
        count = self.chance.randint(least, most) if self.chance else known
        return [holder.part() for _ in range(count)]


def simpler(tree: Tree) -> Iterator[Tree]:
    """Each tree that is one cut away."""
    yield Tree()
    for part in tree.parts:
        yield part
        yield from part.parts
    for at, part in enumerate(tree.parts):
        before, after = tree.parts[:at], tree.parts[at + 1 :]
        yield Tree(tree.numbers, before + after)
        for other in simpler(part):
            yield Tree(tree.numbers, [*before, other, *after])
    for at, number in enumerate(tree.numbers):
        if number:
            yield Tree([*tree.numbers[:at], 0, *tree.numbers[at + 1 :]], tree.parts)
