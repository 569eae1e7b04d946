//! Disks, processes and the environment.

use super::Invocation;
use crate::guard::judge::Judge;
use crate::guard::paths::is_disk;
use crate::guard::value::Stream;
use crate::guard::{Rule, value};
use crate::text;

/// These destroy what is on a device that they are given. On an image file they do no harm.
const DISK_TOOLS: &str = "
    mke2fs|mkswap|mkdosfs|mkntfs|blkdiscard|pvcreate !-n
    wipefs -a|--all|-o|--offset !-n|--no-act
    fdisk|gdisk|cfdisk !-l|--list|-x
    sfdisk !-l|--list|-d|--dump|-J|--json|-V|--verify|-s|-F|-n|--no-act
    sgdisk -Z|-z|-o|-d|-n|-g|--zap*|--clear|--delete|--new
    parted ... mklabel|mktable|mkpart|rm|resizepart
    cryptsetup luksFormat|erase|luksErase|luksKillSlot
    mdadm --create|-C|--zero-superblock
    nvme format|sanitize
    hdparm --security-erase*
    badblocks -w
";

impl Judge<'_> {
    pub(super) fn system_tool(&mut self, call: &Invocation<'_>) {
        let is_disk_tool =
            text::fits_any("mkfs mkfs.* newfs*", call.program) || call.is_any(DISK_TOOLS);
        let is_device = |arg: &&String| {
            is_disk(arg)
                || arg.chars().all(value::is_mark) && !arg.is_empty()
                || arg.starts_with("/dev/")
                    && !arg.starts_with("/dev/shm/")
                    && !arg.starts_with("/dev/loop")
        };
        if is_disk_tool && let Some(device) = call.args.iter().find(is_device) {
            self.flag_with(Rule::WipeDisk, device.clone());
        }
        // A first `-1` is a signal; a later one is every process of the user's.
        if call.program == "kill" && call.args.iter().skip(1).any(|arg| arg == "-1") {
            self.flag(Rule::DamageSystem);
        }
    }

    /// Judges `printenv`, or an `env` that runs no command.
    pub(super) fn environment(&mut self, call: &Invocation<'_>) -> Stream {
        let flags = call.flags("u unset");
        if call.program == "printenv" && !flags.operands.is_empty() {
            return value::stream(
                flags
                    .operands
                    .iter()
                    .map(|name| self.lookup(name).concat() + "\n")
                    .collect::<String>(),
            );
        }
        if !flags.has("i ignore-environment version") {
            self.flag(Rule::DumpEnvironment);
        }
        value::stream(value::MAYBE_EMPTY)
    }
}
