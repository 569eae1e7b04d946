# shellcheck shell=sh
case ",${HOOKMAN_SKIP-}," in *,@NAME@,*) exit 0 ;; esac
hookman=hookman
if ! command -v hookman >/dev/null; then
  # Not on PATH, as under cron or a desktop app: `hookman init` noted where it is.
  read -r hookman 2>/dev/null <"${HOME-}/.local/state/hookman/program"
  [ -x "$hookman" ] || hookman=
fi
[ -z "$hookman" ] || exec "$hookman" run @NAME@ --scope @SCOPE@ "$@"
