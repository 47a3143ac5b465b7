#!/bin/sh
# Builds a bare Debian with systemd and a kernel in the given folder: what a robot has before the installer runs.
set -eu
root=$1
[ ! -e "$root/.built" ] || exit 0
rm -rf --one-file-system "$root"
debootstrap --variant=minbase bookworm "$root"
printf '#!/bin/sh\nexit 101\n' > "$root/usr/sbin/policy-rc.d"
chmod +x "$root/usr/sbin/policy-rc.d"
mkdir -p "$root/etc/initramfs-tools/conf.d"
printf 'MODULES=list\nCOMPRESS=gzip\n' > "$root/etc/initramfs-tools/conf.d/small"
add() { DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y --no-install-recommends "$@"; }
chroot "$root" apt-get update
add systemd systemd-sysv dbus udev kmod initramfs-tools python3
printf 'virtio_pci\nvirtio_blk\next4\ncrc32c_generic\n' >> "$root/etc/initramfs-tools/modules"
add linux-image-amd64
chroot "$root" apt-get clean
rm "$root/usr/sbin/policy-rc.d"
echo '/dev/vda / ext4 rw 0 0' > "$root/etc/fstab"
touch "$root/.built"
