"""The README's animation. It needs OpenGL: install libosmesa6, and set MUJOCO_GL=osmesa."""

import cv2
import mujoco
import numpy as np
from PIL import Image


def animate(model, shots, path):
    """`shots` are poses with their captions."""
    data, frames = mujoco.MjData(model), []
    model.vis.headlight.ambient = 0.45
    with mujoco.Renderer(model, 300, 400) as renderer:
        for data.qpos, caption in shots:
            mujoco.mj_forward(model, data)
            renderer.update_scene(data, "beside")
            picture = cv2.rectangle(renderer.render(), (0, 274), (400, 300), (30, 30, 30), cv2.FILLED)
            cv2.putText(picture, caption, (8, 292), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
            frames.append(picture)
    palette = Image.fromarray(np.vstack(frames[::4])).quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=100, loop=0, optimize=True)
