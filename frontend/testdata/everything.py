"""Every kind of node, with every field filled somewhere. It is parsed, never run."""
import a.b as c, d
lazy from ..e.f import (g as h, i,)
from . import *
type Pair[T: int = int, *Ts = *us, **P = [int]] = tuple[T, T]

@first.one(1)
@second
async def outer[T](a: int, b=2, /, c=3, *rest: *Ts, d: str, e=5, **more: int) -> None:
    global g1, g2
    nonlocal n1
    async with (open(a) as f, lock):
        await f.read()
    async for key, *values in source():
        continue
    else:
        yield key
    while not done and a < b <= c or a is not b:
        break
    else:
        yield from rest
    return a if b else -c ** ~d

@register
class Shape[T](Base, *mixins, metaclass=Meta, **options):
	size: int = 0x_ff + 0o7 + 0b1 + 1_0.5e-3 + 2j
	size //= 2; del a[1:2:3], b[::2, 0], c.d, [e, (f,)]

	def area(self): pass

try:
    assert a not in b, b'bytes\x00'
except* (KeyError, OSError) as error:
    raise Failure(*args, key=1, *others, **named) from error
else:
    first = second = [1, *rest], {1, 2}, {1: 2, **more}, (), ...
finally:
    scale = lambda x, y=1: (z := x @ y) \
        | None

if a: squares = [x for x in xs if x if not y async for z in x]
elif b: unique = {x for x in xs}, {k: v for k, v in items}, {**d for d in ds}
else: total = sum(x for x in xs), (*x for x in xs), table[a, *b]  # a comment

text = f"{name!r:>{width}} \N{EM DASH} {{é}} {f'{inner=}'}" 'tail\n' r'''\d
'''
template = t"hello {name}"

match command, flag:
    case [1, -2 + 3j, *rest] | (None, "text") if ready:
        pass
    case {"key": Point(0, y=found), Color.RED: _, **others} as whole:
        pass
