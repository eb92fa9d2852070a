#!/bin/sh
# The plugin's hooks in every client: run.sh HOOK --client NAME

case $3 in
codex) settings=${CODEX_HOME:-$HOME/.codex}/hooks.json ;;
gemini) settings=${GEMINI_CLI_HOME:-$HOME}/.gemini/settings.json ;;
*) settings=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json ;;
esac

# Where `tacit init` has registered hooks too, those do the work.
if grep -qs "tacit.* prompt --client $3" "$settings"; then
	exit 0
fi

# An editor's PATH often lacks the folder that `make install` uses.
for program in tacit-hook "$HOME/.local/bin/tacit-hook"; do
	if command -v "$program" >/dev/null; then
		exec "$program" "$@"
	fi
done
if command -v tacit >/dev/null; then
	exec tacit hook "$@"
fi

if [ "$1" = session-start ]; then
	echo '{"systemMessage":"Tacit is off: the tacit program is not on the PATH. To install it, run make install in a clone of the Tacit repository, or unpack a release archive into a folder on the PATH."}'
fi
