"""Drawings of things from a kitchen or a desk. Each takes its main colour, and its variant from 0 to 2."""

from ..sprites import Colour, colour_of
from .pen import INK, SKIN, STEEL, WOOD, Pen, shade


def cup(pen: Pen, colour: Colour, variant: int) -> None:
    taper = 2 + 3 * variant
    pen.line(f"66,32 98,28 98,66 {66 - taper},70", 7, colour, smooth=True, outline=True)
    pen.shape(f"8,20 8,20 72,20 72,20 {72 - taper},76 {66 - taper},88 {14 + taper},88 {8 + taper},76", colour, True)
    pen.line(f"18,36 {18 + taper * 0.6},70", 3.5, shade(colour, 0.45))
    pen.shape("4,20 18,11 62,11 76,20 62,29 18,29", shade(colour, 0.35), smooth=True)
    pen.shape("11,21 22,15 58,15 69,21 58,26 22,26", colour_of("#5b371e"), smooth=True, outline=False)


def scissor(pen: Pen, colour: Colour, variant: int) -> None:
    gape = 14 + 4 * variant
    for side in (-1, 1):
        blade = f"36,{50 - 7 * side} 50,{50 - 4 * side} 100,{50 + gape * side} 76,{50 + (gape - 1) * side}"
        pen.shape(f"{blade} 46,{50 + 5 * side} 33,{50 - 2 * side}", shade(STEEL, 0.1 * side))
        pen.line(f"24,{50 - 11 * side} 37,{50 - 4 * side}", 5.5, colour, outline=True)
        pen.ring(14, 50 - 16 * side, 10.5, 5, colour)
    pen.disc(48, 50, 2, INK)


def fork(pen: Pen, colour: Colour, variant: int) -> None:
    for y in (41, 47, 53, 59):
        pen.line(f"78,{y} 99,{y}", 2, STEEL, outline=True)
    pen.shape("40,47 40,47 64,48 70,39 81,39.5 81,39.5 81,60.5 81,60.5 70,61 64,52 40,53 40,53", STEEL, smooth=True)
    pen.box(0, 44.5, 44 + 4 * variant, 11, colour, 5)
    pen.line(f"6,48 {36 + 4 * variant},48", 1.4, shade(colour, 0.45))


def knife(pen: Pen, colour: Colour, variant: int) -> None:
    belly = 61 + 2 * variant
    pen.shape(f"37,43 37,43 100,43 100,43 86,{belly - 3} 62,{belly} 37,{belly} 37,{belly}", STEEL, smooth=True)
    pen.line(f"41,{belly - 3} 62,{belly - 3} 82,{belly - 6} 93,47", 1.6, shade(STEEL, 0.45), smooth=True)
    pen.box(0, 42, 38, 12, colour, 4)
    for x in (8, 19, 30):
        pen.disc(x, 48, 1.5, shade(STEEL, 0.5), outline=False)


def stapler(pen: Pen, colour: Colour, variant: int) -> None:
    top = 26 + 3 * variant
    pen.box(0, 64, 100, 9, shade(STEEL, -0.6), 4)
    pen.box(76, 61, 17, 3, STEEL)
    pen.shape(f"12,52 92,{top + 11} 93,{top + 21} 14,62", STEEL)
    pen.shape(f"2,58 1,44 40,{top + 7} 90,{top - 4} 100,{top + 2} 98,{top + 13} 90,{top + 14} 20,56", colour, True)
    pen.line(f"34,{top / 2 + 26} 88,{top + 2}", 1.8, shade(colour, 0.45))
    pen.shape("4,65 6,52 22,50 28,65", shade(STEEL, -0.45))
    pen.disc(15, 57, 2.4, STEEL)


def screwdriver(pen: Pen, colour: Colour, variant: int) -> None:
    end = 40 + 3 * variant
    pen.shape("40,48 86,48 90,46 100,47.5 100,52.5 90,54 86,52 40,52", STEEL)
    pen.box(end - 10, 45, 12, 10, INK, 2)
    pen.box(end, 42.5, 5, 15, colour, 2)
    pen.box(0, 41, end - 5, 18, colour, 7)
    for y in (46, 50, 54):
        pen.line(f"7,{y} {end - 12},{y}", 1.6, shade(colour, -0.6))


def key(pen: Pen, colour: Colour, variant: int) -> None:
    cut = 55 + 2 * variant
    pen.shape(f"34,44 95,44 100,50 93,60 87,54 81,61 75,{cut} 69,62 62,54 56,60 34,60", colour)
    pen.line("46,49 92,49", 1.2, shade(colour, -0.4))
    pen.ring(21, 52, 13, 14, colour)


def banana(pen: Pen, colour: Colour, variant: int) -> None:
    sag = 74 + 3 * variant
    pen.line("90,36 93,22", 5, colour_of("#6f7a2a"), outline=True)
    pen.shape(f"2,40 2,40 30,{sag - 20} 66,{sag - 20} 86,32 97,34 90,62 58,{sag + 4} 20,{sag - 2} 1,46", colour, True)
    pen.line(f"6,46 28,{sag - 9} 66,{sag - 8} 90,40", 1.1, shade(colour, -0.3), smooth=True)
    pen.disc(3, 42, 2.2, INK)


def pencil(pen: Pen, colour: Colour, variant: int) -> None:
    end = 82 - 2 * variant
    pen.box(0, 44, 12, 12, colour_of("#ee7f96"), 3)
    pen.shape(f"{end},44 100,50 {end},56", WOOD)
    pen.shape("94,48 100,50 94,52", INK)
    pen.box(14, 44, end - 14, 12, colour, 0.3)
    pen.line(f"17,50 {end - 2},50", 3, shade(colour, -0.22))
    pen.box(9, 43.6, 7, 12.8, STEEL, 0.5)


def hand(pen: Pen) -> None:
    for finger in ("44,24 42,8", "48.5,22 48,3", "53,22 54,5", "57,25 60,12", "44,34 35,23"):
        pen.line(finger, 3.9, SKIN)
    pen.shape("41,21 50,19 60,22 59,36 56,44 58,62 42,62 44,44 40,34", SKIN, smooth=True, outline=False)
    pen.shape("41,54 59,54 62,100 38,100", colour_of("#46618c"))
