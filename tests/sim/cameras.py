"""Pictures of the simulation: for the daemon from above, and for the animation from beside."""

import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import mujoco
import numpy as np
from PIL import Image

WIDTH, HEIGHT = 640, 480


class RenderedCamera:
    """A `Camera`. Rendering in software is slow, so it is done only when the scene has changed."""

    identity = "rendered"

    def __init__(self, arm):
        self._arm = arm
        self._data = mujoco.MjData(arm.model)
        self._painter = ThreadPoolExecutor(1)  # an OpenGL context belongs to one thread
        self._renderer = self._painter.submit(mujoco.Renderer, arm.model, HEIGHT, WIDTH).result()
        self._noise = np.random.default_rng(0).normal(0, 1.5, (HEIGHT + 32, WIDTH + 32, 3)).round().astype(np.int8)
        self._random = np.random.default_rng(1)
        self._shown = self._picture = None

    def open(self):
        pass

    check = close = open

    def grab(self, wanted):
        wanted.wait(0.5)
        return time.monotonic()

    def retrieve(self):
        with self._arm.lock:
            pose, marker = self._arm.data.qpos.copy(), self._arm.data.mocap_pos.copy()
        scene = np.r_[pose, marker.ravel()]
        if self._shown is None or np.abs(scene - self._shown).max() > 2e-4:
            self._data.mocap_pos[:] = marker
            self._shown, self._picture = scene, cv2.cvtColor(self._render(pose, "above"), cv2.COLOR_RGB2BGR)
        x, y = self._random.integers(32, size=2)
        return cv2.add(self._picture, self._noise[y : y + HEIGHT, x : x + WIDTH], dtype=cv2.CV_8U)

    def pixel(self, spot):
        """Where a spot of the table is in the picture."""
        camera = self._arm.data.camera("above")
        x, y, z = (np.r_[spot, 0] - camera.xpos) @ camera.xmat.reshape(3, 3)
        focal = HEIGHT / 2 / np.tan(np.radians(self._arm.model.camera("above").fovy[0]) / 2)
        return [round(WIDTH / 2 - focal * x / z), round(HEIGHT / 2 + focal * y / z)]

    def animate(self, shots, path, frame_ms):
        """`shots` are poses with their captions."""
        frames = []
        for pose, caption in shots:
            picture = cv2.resize(self._render(pose, "beside"), (400, 300), interpolation=cv2.INTER_AREA)
            cv2.rectangle(picture, (0, 274), (400, 300), (30, 30, 30), cv2.FILLED)
            cv2.putText(picture, caption, (8, 292), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
            frames.append(picture)
        palette = Image.fromarray(np.vstack(frames[::4])).quantize(64, Image.Quantize.FASTOCTREE)
        first, *rest = (Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        first.save(path, save_all=True, append_images=rest, duration=frame_ms, loop=0, optimize=True)

    def finish(self):
        self._painter.submit(self._renderer.close).result()

    def _render(self, pose, camera):
        def paint():
            self._data.qpos[:] = pose
            mujoco.mj_forward(self._arm.model, self._data)
            self._renderer.update_scene(self._data, camera)
            for flag in (mujoco.mjtRndFlag.mjRND_SHADOW, mujoco.mjtRndFlag.mjRND_REFLECTION):
                self._renderer.scene.flags[flag] = False
            return self._renderer.render()

        return self._painter.submit(paint).result()
