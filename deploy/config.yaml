# showtell's config. Every key is optional, and the values shown are the defaults.
# `showtell doctor` prints the lines for the devices that it finds. `systemctl reload showtell` takes up changes.

engine: default             # or ensemble, svdd, or your own as module:Class
# matcher: default          # or phoneme-dtw, levenshtein; the engine's own if not given
# threads: 2                # for the encoders
log_level: info
listen_seconds: 8           # how long to wait for a word to begin
question_minutes: 5         # how long an answer can be corrected

camera:
  driver: v4l2              # or firewire, feed (see showtell-feed.service), mock, none
  # device: /dev/v4l/by-id/usb-...-video-index0    # the first USB camera if not given
  width: 640
  height: 480
  fps: 15
  # For firewire:
  # guid: 0x0814436102632fa5                       # the first camera if not given
  # bayer: rggb                                    # for a camera that sends raw colour as mono8

microphone:
  driver: pyaudio           # or mock, none
  # device: USB Audio       # a part of its name; the system's default if not given
  channel: 0

speaker:
  driver: pyaudio           # or mock, none
  # device: USB Audio
  volume: 1

arm:
  driver: none              # or feetech, ssc32, mock. docs/arm.md has the other keys
  # port: /dev/serial/by-id/usb-...
  # lerobot_calibration: /etc/showtell/arm.json    # a copy of LeRobot's file; the service cannot see home folders

hands_free:
  on_at_start: false
  move_arm: false           # point at a thing whose name is said, and pick it up for "bring me the ..."

snapshots:
  every_minutes: 60
  keep: 5                   # for each reason
  budget_mb: 4000
