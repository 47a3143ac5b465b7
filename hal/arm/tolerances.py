"""The numbers that decide whether and how the arm moves, each with its reason. Those that users set are in settings.py.

None is fitted. They were set by hand, from the servos' data and against `make sim`. Angles are radians.
"""

from math import radians

# Where it may go
ABOVE_TABLE_MM = 4  # the least that is ever planned: about what backlash and a calibration leave unknown
FROM_BASE_MM = 90  # nearer than this to the pan axis, the hand would meet the arm's own base
JOINT_BULK_MM = 25  # from the axis of the elbow or wrist to the outside of its servo
KEPT_CLEARANCE = 0.85  # of the clearance, on the way across; joints at their limits bend a straight line a little
STRAIGHTEST = 0.985  # of the arm's full stretch; nearer to straight, a small step needs a large swing of the elbow
RAMP_S = 0.3  # to reach full speed; a quicker start shakes a printed arm
LANDING_MM = 40  # above the table: the hand pauses here on its way down, and is never pushed down below it
LANDING_MM_S = 60  # from there on; at full speed a soft arm overshoots by 6 mm
YAW_SLACK = radians(8)  # jaws that are this far from the direction asked for still square a thing up as they close
PARKED = radians(4)  # from the park pose, which is then still out of the camera's view

# Unfolding
MOST_OUTSIDE = radians(20)  # its limits: end stops lie up to 10 degrees past them, and a zero may be off by as many
FOLDED = radians(5)  # tighter than the usual park pose, at both shoulder and elbow: the links then nearly touch
UNFOLD_RAD_S = radians(20)  # slow enough for a person to step back, or to stop it
UNFOLD_LEAD = radians(15)  # that one joint turns alone first, which lifts a resting hand clear of the table

# Following a path
LAG_S = 0.25  # of path, by which the goal may lead the arm; it waits for an arm that is slower
STALL = radians(7)  # from every goal of the last LAG_S; a joint that is so far off, and not gaining, is blocked
GAINING_S, GAINING = 0.15, radians(0.75)  # the softest servo does twice this when it is STALL from its goal
LOST = radians(12)  # more than LAG_S of full speed explains; no joint is so far off, however it moves
MOST_SAG = radians(10)  # that is made up for; a gain of 6 N m/rad sags by 7 degrees at full stretch
MOST_PUSH = radians(3)  # that is added in any direction but up: enough for friction, and little to press with
CORRECTION_PER_S = 2.5  # the share of an error that is made up each second; much more, and a slow servo overshoots
STILL = radians(0.14)  # over four ticks: one step of the encoder, and not two
ARRIVED = radians(0.25)  # about a millimetre at the fingertip
SETTLE_S = 2.5  # for the softest servo to arrive
SHORT = radians(3)  # of the goal after that time: something is in the way
SAGGED_MM = 1  # above the table, as measured, at which the move is halted

# Gripping
SQUEEZE = radians(9)  # how far past the touch the gripper is sent; the softest servo then reaches its torque limit
HOLDING = radians(3)  # of that, which is left with a thing in the jaws and not with none
BLIND_SQUEEZE_MM = 5  # for a gripper that cannot feel: what its foam pads give
OPEN_BY = 0.5  # to hand a thing over: about 40 mm
POINT_TILT = radians(60)  # from the vertical; pointing needs only the fingertip
GRASP_TILT = radians(15)  # at more, the lower finger meets the table before the upper has the thing
MARGIN_MM = 8  # between each open finger and the thing: the errors of the calibration and of the outline together
WIDEST_MM = 64  # a swinging jaw that is open wider than this pushes a thing down and out
FIRM_MM = 50  # a wider grasp meets the slope of that jaw, and often slips, so it is the last resort
BERTH_MM = 3  # between a finger and a neighbour, where there is a choice
LET_GO_MM = 3  # above the height at which the thing was picked up, so that it is not pressed on the table
APART_MM = 6  # between a thing that is put down and its new neighbours
SHORTEST_MOVE_MM = 25  # the camera could not tell a shorter one from a miss
NEAR_MM = 20  # to the drop place, for a thing to have arrived
TALL_MM = 20  # what a thing is taken to be, when a slanted camera sees its side as well as its top
LOW_MM = 12  # the same for a neighbour, unless that leaves no room; the fingers pass over what is much lower
NUDGE_MM = 25  # around a thing, within which taking it or putting it down may change the picture
HANDED_MM = 80  # how far from the fingertips a thing that a halt left in the jaws is taken to reach

# Watching the path
LOOK_EVERY_S = 0.1
CAMERA_LAG_S = 0.4  # by which a frame may be older than its time says; USB cameras take 0.1 to 0.2
BESIDE_PATH_MM = 60  # what the fingertip covers between something coming and the halt
INTRUDER_MM2 = 400  # two fingertips
LIMB_MM2 = 2000  # a wrist; far more than shows of the arm or its load outside where they are taken to be

# Measuring the joints' zeros
FINGERTIP_MM = 4  # from where the fingers meet to the edge that a leaning hand rests on
TOUCH_MM = 4  # by which the poses may miss one flat table
SHORTEST_LEVER_MM = 25  # with less, a touch that is 1 mm off moves some zero by over 2 degrees
MOST_ZERO = radians(20)  # by which a joint other than the roll can be off, if its whole range was swept
WRAP_MARGIN = radians(5)  # from where the roll's encoder wraps; a servo that overshot it would go the long way round
LEAST_ROLL = radians(120)  # of travel, with which most things can still be gripped

# The servos' health, and LeRobot's file
LOW_VOLTS = (0, 4.7), (8.6, 10.5)  # too low for a supply of 5 to 8.4 V, and for one of 12 V
HOT_CELSIUS = 55  # the servo cuts out at 70, and the arm then falls
SWEEP_DEG = {  # the least and the most that a joint's swept range can be; what is missing moves its zero by half
    "shoulder_pan": (120, 300),
    "shoulder_lift": (170, 250),
    "elbow_flex": (165, 250),
    "wrist_flex": (160, 250),
    "wrist_roll": (180, 360),
    "gripper": (45, 200),
}
