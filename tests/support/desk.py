"""A cluttered desk, rendered by MuJoCo, for the README's picture and for a camera that needs no one's photographs."""

import os
from itertools import pairwise

import cv2
import numpy as np

os.environ.setdefault("MUJOCO_GL", "osmesa")
import mujoco

SIZE = 960, 600


def part(kind, size, rgb, at="0 0 0", **more):
    place = "" if "fromto" in more else f'pos="{at}"'
    extra = " ".join(f'{key}="{value}"' for key, value in more.items())
    return f'<geom type="{kind}" size="{size}" rgba="{rgb} 1" material="gloss" {place} {extra}/>'


def wire(points, radius, rgb):
    ends = pairwise(points)
    return [part("capsule", radius, rgb, fromto=" ".join(f"{value:.4f}" for value in (*a, *b))) for a, b in ends]


def things():
    turn, along = np.linspace(-np.pi / 2, np.pi / 2, 12), np.linspace(0, 1, 60)
    red, yellow, black, steel, white = ".75 .12 .1", ".98 .8 .1", ".07 .07 .08", ".7 .72 .75", ".93 .93 .9"
    keys = [(x * 0.021, y * 0.021) for x in range(-7, 8) for y in range(-2, 3)]
    return {
        "mug": [
            part("cylinder", ".04 .045", red, "0 0 .045"),
            part("cylinder", ".036 .001", white, "0 0 .09"),
            part("cylinder", ".032 .001", ".2 .1 .04", "0 0 .0905"),
            *wire([(0.04 + 0.028 * np.cos(a), 0, 0.047 + 0.028 * np.sin(a)) for a in turn], 0.006, red),
        ],
        "duck": [
            part("ellipsoid", ".042 .032 .026", yellow, "0 0 .026"),
            part("ellipsoid", ".018 .014 .012", yellow, "-.038 0 .042", euler="0 40 0"),
            part("ellipsoid", ".024 .036 .013", ".95 .72 .05", "-.004 0 .03"),
            part("sphere", ".022", yellow, ".022 0 .062"),
            part("ellipsoid", ".016 .012 .005", ".95 .35 .05", ".044 0 .058"),
            *(part("sphere", ".004", black, f".034 {side} .07") for side in (-0.014, 0.014)),
        ],
        "screwdriver": [
            *wire([(-0.07, 0, 0.014), (-0.005, 0, 0.014)], 0.014, ".1 .3 .75"),
            *wire([(-0.002, 0, 0.014), (0.008, 0, 0.014)], 0.011, black),
            *wire([(0, 0, 0.014), (0.1, 0, 0.008)], 0.004, steel),
        ],
        "apple": [
            *(part("sphere", ".032", ".45 .7 .15", f"{0.007 * np.cos(a)} {0.007 * np.sin(a)} .032") for a in range(6)),
            *wire([(0, 0, 0.06), (0.004, 0, 0.078)], 0.002, ".3 .18 .08"),
            part("ellipsoid", ".014 .007 .001", ".1 .4 .1", ".016 0 .074"),
        ],
        "keyboard": [
            part("box", ".165 .06 .005", ".2 .21 .23", "0 0 .005"),
            *(part("box", ".0085 .0085 .003", ".8 .8 .8", f"{x} {y} .012") for x, y in keys),
        ],
        "notebook": [
            part("box", ".075 .1 .004", white, "0 0 .004"),
            *(part("box", ".065 .0005 .0001", ".5 .6 .8", f".005 {y * 0.012} .0081") for y in range(-7, 8)),
            *(part("box", ".007 .0015 .002", black, f"-.073 {y * 0.012} .008") for y in range(-7, 8)),
        ],
        "books": [
            part("box", ".1 .07 .012", ".1 .35 .35", "0 0 .012"),
            part("box", ".096 .069 .009", white, "0 -.002 .012"),
            part("box", ".085 .06 .009", ".45 .2 .4", "0 0 .033", euler="0 0 14"),
        ],
        "pencil": wire([(-0.07, 0, 0.013), (0.07, 0, 0.013)], 0.004, ".9 .5 .1"),
        "mouse": [
            part("ellipsoid", ".03 .048 .024", black, "0 0 .006"),
            part("ellipsoid", ".003 .008 .005", steel, "0 .02 .026"),
            *wire([(0.035 * np.sin(9 * t) * t, 0.045 + 0.4 * t, 0.002) for t in along], 0.002, black),
        ],
        "notes": [part("box", ".03 .03 .003", ".98 .55 .65", "0 0 .003")],
    }


FIXED = {
    "keyboard": (-0.06, 0.17, 4),
    "notebook": (-0.24, -0.03, -12),
    "pencil": (-0.25, -0.04, 60),
    "books": (0.32, 0.2, -20),
    "mouse": (0.17, 0.12, 8),
    "notes": (0.24, -0.13, 25),
}


def render(**places):
    """Each loose thing is placed by (x, y) in metres and an angle in degrees."""
    parts = things()
    bodies = "".join(
        f'<body pos="{x} {y} 0" euler="0 0 {angle}">{"".join(parts[name])}</body>'
        for name, (x, y, angle) in (FIXED | places).items()
    )
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><statistic extent="1"/>
          <visual><global offwidth="{SIZE[0]}" offheight="{SIZE[1]}"/><quality shadowsize="4096"/>
            <headlight ambient=".45 .45 .45" diffuse=".2 .2 .2" specular="0 0 0"/></visual>
          <asset><texture name="wood" type="2d" builtin="flat" width="1024" height="1024"/>
            <material name="wood" texture="wood" specular="0"/>
            <material name="gloss" specular=".4" shininess=".6"/></asset>
          <worldbody><light pos="-.6 -.3 1.2" dir=".5 .3 -1" diffuse=".55 .53 .5" cutoff="50" exponent="1"/>
            <camera name="webcam" pos="0 -.42 .48" xyaxes="1 0 0 0 .73 .68" fovy="37"/>
            <geom type="plane" size=".6 .6 .01" material="wood"/>{bodies}</worldbody></mujoco>""")
    grain = cv2.resize(np.random.default_rng(0).normal(size=(400, 9)), (1024, 1024), interpolation=cv2.INTER_CUBIC)
    grain[::128] = -7  # the joints between planks
    model.tex_data[:] = np.clip((1 + 0.07 * grain[..., None]) * (196, 152, 106), 0, 255).ravel()
    mujoco.mj_forward(model, data := mujoco.MjData(model))
    with mujoco.Renderer(model, SIZE[1], SIZE[0]) as renderer:
        renderer.update_scene(data, "webcam")
        return cv2.cvtColor(renderer.render(), cv2.COLOR_RGB2BGR)
