#!/bin/sh
# Runs inside the virtual machine, as root. Each check prints one line; the last line is the verdict.
set -u
failed=0
check() { # TITLE COMMAND...
    title=$1
    shift
    if output=$("$@" 2>&1); then echo "ok    $title"; else failed=1; echo "FAIL  $title: $output"; fi
}
as() { user=$1; shift; runuser -u "$user" -- /usr/local/bin/showtell "$@"; }
says() { text=$1; shift; said=$("$@" 2>&1); echo "$said"; echo "$said" | grep -q -- "$text"; }
within() { # SECONDS COMMAND...
    end=$(($(date +%s) + $1))
    shift
    until said=$("$@"); do [ "$(date +%s)" -lt $end ] || { echo "$said"; return 1; }; sleep 5; done
}
property() { systemctl show showtell -p "$1" --value; }
restarted() { [ "$(property NRestarts)" -gt 0 ] && systemctl is-active -q showtell; }
logged() { journalctl -u showtell --after-cursor "$cursor" -o cat | grep -q -- "$1"; }
mark() { cursor=$(journalctl -n 1 --show-cursor -q -o cat | sed -n 's/^-- cursor: //p'); began=$(date +%s.%N); }
notices() { # TITLE LOG-LINE
    sleep 6 # looking would take the one processor from the daemon
    check "$1" within 120 logged "$2"
    at=$(journalctl -u showtell --after-cursor "$cursor" -o short-unix | grep -m 1 -- "$2" | cut -d ' ' -f 1)
    echo "      after $(awk "BEGIN { printf \"%.1f\", ${at:-0} - $began }") s"
}

modprobe vivid n_devs=1 node_types=0x1
useradd -m teacher
useradd -m stranger
install -D -m 644 /kit/test/config.yaml /etc/showtell/config.yaml
install -m 644 /kit/test/arm.json /etc/showtell/arm.json
# Emulation is many times slower than a robot.
mkdir -p /etc/systemd/system/showtell.service.d
printf '[Service]\nWatchdogSec=120\nTimeoutStartSec=900\n' > /etc/systemd/system/showtell.service.d/slow.conf

check "the installer runs with no network" env SUDO_USER=teacher /kit/install.sh
check "the units verify" systemd-analyze verify --recursive-errors=no showtell.service showtell.socket showtell-feed.service
check "the sandbox scores 2.5 or less" systemd-analyze security --threshold=25 showtell.service
systemd-analyze security showtell.service | tail -n 1
check "the camera is ready" within 60 says "camera  *ready" as teacher status
check "the arm is ready" within 60 says "arm  *ready" as teacher status
check "the speaker is ready" within 60 says "speaker  *ready" as teacher status
check "a member of the group teaches" as teacher teach cup --image /kit/test/cup.png --audio /kit/test/cup.ogg
check "and asks" says '"cup"' as teacher ask --image /kit/test/cup.png
check "and gets a frame from the camera" says "ok  *camera" as teacher doctor
check "a user outside the group is refused" says "no permission" as stranger status
check "a member of the group cannot read the state" says "denied" runuser -u teacher -- ls /var/lib/showtell
check "systemd shows the status" within 10 says "words: 1" property StatusText
check "the journal has fields" says teach journalctl ACTION=teach -o cat

mark
systemctl reload showtell
check "a reload is taken up" within 30 logged "config reloaded"

serial=$(dirname "$(dirname "$(readlink -f /sys/class/tty/ttyUSB0/device)")")
mark; echo 0 > "$serial/authorized"; notices "the serial port is unplugged" "arm: .*;"
mark; echo 1 > "$serial/authorized"; notices "and works again" "arm: ready"
mark; echo vivid.0 > /sys/bus/platform/drivers/vivid/unbind; notices "the camera is unplugged" "camera: .*;"
check "asking about a file still works" says '"cup"' as teacher ask --image /kit/test/cup.png
mark; rmmod vivid; modprobe vivid n_devs=1 node_types=0x1; notices "and works again" "camera: ready"
check "with no restart" [ "$(property NRestarts)" = 0 ]

mark
kill -STOP "$(property MainPID)"
check "the watchdog restarts a hung daemon" within 1020 restarted # the watchdog, and then a start
check "and says so" logged "Watchdog timeout"
check "the lesson is intact" says '"cup"' as teacher ask --image /kit/test/cup.png

python3 /kit/test/camera.py 8080 /kit/test/cup.jpg 2> /dev/null &
echo 'SHOWTELL_FEED=http://me:hunter2@127.0.0.1:8080/video' | install -m 600 /dev/stdin /etc/showtell/feed.env
mark
sed -i 's/^camera:.*/camera: {driver: feed}/' /etc/showtell/config.yaml
systemctl reload showtell
check "a reload makes the camera a feed" within 120 logged "no frames have been fed"
systemctl enable --quiet --now showtell-feed
check "the feed's unit feeds it" within 600 logged "camera: ready"
check "and keeps its password out of the journal" [ "$(journalctl -o cat | grep -c hunter2)" = 0 ]
systemctl stop showtell-feed

mark
echo "camra: {}" >> /etc/showtell/config.yaml
systemctl restart showtell 2> /dev/null
check "a bad config names the file, key and fix" logged '/etc/showtell/config.yaml: camra: .*"camera"'
sleep 5
check "and does not loop" [ "$(property ActiveState) $(property ExecMainStatus)" = "failed 78" ]

check "uninstalling works" /kit/install.sh --uninstall
check "and keeps the lessons" test -s /var/lib/showtell/lessons.db -a ! -e /opt/showtell

rm -r /var/lib/showtell
install -m 644 /kit/test/config.yaml /etc/showtell/config.yaml
systemctl reset-failed
check "the last release installs" /released/install.sh
check "and learns" as teacher teach cup --image /kit/test/cup.png --audio /kit/test/cup.ogg
check "the installer upgrades it" /kit/install.sh
check "to its own Python" says "^/opt/showtell/releases/" readlink "/proc/$(property MainPID)/exe"
check "and removes the old release" [ "$(ls /opt/showtell/releases | wc -l)" = 1 ]
check "the old lesson still answers" within 900 says '"cup"' as teacher ask --image /kit/test/cup.png
[ $failed = 0 ] || journalctl -u showtell -u showtell-feed -n 60 -o cat
echo "VERDICT $failed"
