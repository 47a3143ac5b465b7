import cv2
import numpy as np

from support.accuracy import assert_right
from support.marks import stress_only


def on_the_tool(path):
    """The point near the middle of the board that is least like its wider surroundings."""
    frame = cv2.imread(str(path))
    unlike = cv2.absdiff(frame, cv2.medianBlur(frame, 131)).max(axis=2).clip(max=30).astype(float)
    rows, columns = np.ogrid[-232:248, -320:320]
    return cv2.minMaxLoc(cv2.blur(unlike, (9, 9)) * np.exp(-(rows**2 + columns**2) / 60**2))[3]


@stress_only
def test_tools_in_whole_camera_frames_are_taught_and_asked_by_a_click(data, robot):
    tools = {folder.name: sorted(folder.iterdir()) for folder in sorted((data / "scenes/tools").iterdir())}
    for name, frames in tools.items():
        robot.teach(name, image=frames[0], at=on_the_tool(frames[0]))
    asked = [(name, robot.ask(image=f, at=on_the_tool(f))) for name, frames in tools.items() for f in frames[1:]]
    assert_right([reply["candidates"][0]["word"]["name"] == name for name, reply in asked], usual=0.775)
