"""Drawings of toys. Each takes its main colour, and its variant from 0 to 2."""

import math

from ..sprites import Colour, colour_of
from .pen import GLASS, GOLD, INK, SKIN, STEEL, Pen, shade


def _wheel(pen: Pen, x: float, y: float, radius: float, hub: Colour = STEEL) -> None:
    pen.disc(x, y, radius, INK)
    pen.disc(x, y, radius * 0.55, hub, outline=False)
    pen.disc(x, y, radius * 0.18, INK, outline=False)


def star(pen: Pen, colour: Colour, variant: int) -> None:
    def corner(index: int) -> str:
        radius = 21 + 2 * variant if index % 2 else 50
        return f"{50 + radius * math.sin(index * math.pi / 5)},{52 - radius * math.cos(index * math.pi / 5)}"

    corners = [corner(index) for index in range(11)]
    pen.shape(" ".join(corners), colour)
    for tip in range(0, 10, 2):
        pen.shape(f"50,52 {corners[tip]} {corners[tip + 1]}", shade(colour, -0.18), outline=False)
    pen.line(" ".join(corners), 1.1, INK)


def car(pen: Pen, colour: Colour, variant: int) -> None:
    roof = 30 - 2 * variant
    pen.shape(f"0,66 0,66 0,48 17,46 17,46 28,{roof} 60,{roof} 73,46 73,46 100,50 100,66 100,66", colour, smooth=True)
    pen.shape(f"25,46 33,{roof + 6} 44,{roof + 4} 44,46", GLASS)
    pen.shape(f"48,46 48,{roof + 4} 57,{roof + 6} 66,46", GLASS)
    pen.line("46,50 46,64", 0.8, shade(colour, -0.45))
    pen.line("50,52 55,52", 1.3, INK)
    pen.disc(94, 56, 2.6, GOLD)
    pen.box(-1, 62, 102, 4.5, STEEL, 2)
    _wheel(pen, 22, 66, 10)
    _wheel(pen, 77, 66, 10)


def jeep(pen: Pen, colour: Colour, variant: int) -> None:
    pen.box(0, 36, 10, 24, INK, 4)
    pen.shape("9,64 9,20 60,20 68,42 97,44 98,64", colour)
    pen.box(7, 17, 56, 5, shade(colour, -0.45), 2)
    if variant == 1:
        pen.box(18, 10, 28, 7, shade(GOLD, -0.3), 2)
    pen.box(14, 26, 19, 15, GLASS, 2)
    pen.shape("38,26 57,26 62,41 38,41", GLASS)
    pen.line("36,45 36,62 63,62 64,45", 0.8, shade(colour, -0.5))
    pen.line("40,48 45,48", 1.4, INK)
    pen.box(93, 47, 5, 6, GOLD)
    pen.box(6, 60, 95, 5, shade(STEEL, -0.4), 2)
    for x in (26, 78):
        pen.line(f"{x - 16},61 {x - 10},51 {x + 10},51 {x + 16},61", 2.5, shade(colour, -0.5))
        _wheel(pen, x, 68, 13 + 0.5 * variant)


def train(pen: Pen, colour: Colour, variant: int) -> None:
    trim = colour_of("#d9412f")
    pen.shape("72,42 72,30 67,20 87,20 82,30 82,42", shade(STEEL, -0.55))
    pen.disc(52, 40, 6 + variant, GOLD)
    pen.box(30, 40, 62, 24, colour, 9)
    for x in (46, 62, 78):
        pen.line(f"{x},42 {x},62", 1.8, GOLD)
    pen.box(4, 22, 30, 42, colour)
    pen.box(0, 17, 38, 6, trim, 2)
    pen.box(10, 28, 18, 15, GLASS, 2)
    pen.shape("86,62 91,62 100,78 86,78", trim)
    pen.box(1, 62, 90, 6, shade(STEEL, -0.55))
    for x, radius in ((20, 14), (52, 9), (74, 9)):
        _wheel(pen, x, 82 - radius, radius, trim)
    pen.line("20,72 74,75", 1.6, STEEL, outline=True)


def bike(pen: Pen, colour: Colour, variant: int) -> None:
    for x in (20, 80):
        for spoke in range(5):
            dx, dy = 17 * math.cos(spoke * math.pi / 5), 17 * math.sin(spoke * math.pi / 5)
            pen.line(f"{x - dx},{62 - dy} {x + dx},{62 + dy}", 0.7, shade(STEEL, -0.3))
        pen.ring(x, 62, 18, 2.4, INK)
    pen.line(f"37,37 20,62 47,63 35,30 38,{38 + 4 * variant} 71,35 47,63 71,35 80,62 68,25", 2.6, colour, outline=True)
    pen.line("62,23 76,22 78,29", 2.6, INK, smooth=True)
    pen.shape("26,25 36,26 45,27 43,30 27,31", shade(colour, -0.6), smooth=True)
    pen.disc(47, 63, 4.5, STEEL)
    pen.line("47,63 51,72 56,72", 1.8, INK)


def horse(pen: Pen, colour: Colour, variant: int) -> None:
    dark = shade(colour, -0.6)
    pen.shape("19,40 5,38 3,58 0,72 0,72 11,64 11,47 19,47", dark, smooth=True)
    for hip, knee, foot in ((29, 29, 31), (59, 62 + 2 * variant, 60 + 3 * variant)):
        pen.line(f"{hip},55 {knee},72 {foot},87", 4.6, shade(colour, -0.25), outline=True)
        pen.box(foot - 3.5, 86, 7.5, 4.5, INK)
    pen.shape("80,7 67,8 56,24 48,38 62,38", dark, smooth=True)
    pen.shape("76,14 78,1 84,12", colour)
    body = "14,38 34,37 52,39 64,26 74,9 85,10 101,28 96,36 82,27 76,42 72,56 67,66 68,88 68,88 62,88 62,88 60,70 58,62"
    pen.shape(f"{body} 42,65 30,60 22,72 22,88 22,88 16,88 16,88 14,70 18,62 13,52", colour, smooth=True)
    for foot in (19, 65):
        pen.box(foot - 3.5, 86, 7.5, 4.5, INK)
    pen.disc(84, 18, 1.4, INK, outline=False)
    pen.disc(96, 30, 0.9, INK, outline=False)


def boy(pen: Pen, colour: Colour, variant: int) -> None:
    hair = colour_of(("#5a3820", "#26211f", "#b5651d")[variant])
    for side in (-1, 1):
        pen.line(f"{50 + 6 * side},70 {50 + 9 * side},93", 6, SKIN, outline=True)
        pen.box(44 + 11 * side, 93, 12, 6, shade(STEEL, -0.55), 3)
        pen.line(f"{50 + 13 * side},39 {50 + (24 + 2 * variant) * side},{60 - 4 * variant}", 5, SKIN, outline=True)
    pen.shape("38,60 62,60 65,79 52,79 50,70 48,79 35,79", colour_of("#2f4f8f"))
    pen.shape("44,31 56,31 65,34 72,44 65,49 62,45 63,63 37,63 38,45 35,49 28,44 35,34", colour)
    pen.line("40,50 60,50", 3, shade(colour, 0.6))
    pen.disc(50, 18, 14.5, SKIN)
    pen.shape("35,19 35,19 32,4 50,-1 68,4 65,19 65,19 60,9 60,9 48,13 40,11 40,11", hair, smooth=True)
    pen.disc(44.5, 19, 1.5, INK, outline=False)
    pen.disc(55.5, 19, 1.5, INK, outline=False)
    pen.line("45,25 50,29 55,25", 1, INK, smooth=True)


def ball(pen: Pen, colour: Colour, variant: int) -> None:
    pen.disc(50, 50, 40, colour)
    pen.line("50,10 50,90", 1.6, INK)
    pen.line("10,50 90,50", 1.6, INK)
    pen.line(f"22,22 {42 + 2 * variant},50 22,78", 1.6, INK, smooth=True)
    pen.line(f"78,22 {58 - 2 * variant},50 78,78", 1.6, INK, smooth=True)
