# shellcheck shell=bash
# Bash completion for regbot. It asks the program, so that it knows every command and option.
_regbot() {
  local current=${COMP_WORDS[COMP_CWORD]} typed=() choices i
  for ((i = 1; i < COMP_CWORD; i++)); do
    case ${COMP_WORDS[i]} in
      -c | --config | --now) ((++i < COMP_CWORD)) || return 0 ;;
      -*) ;;
      *) typed+=("${COMP_WORDS[i]}") ;;
    esac
  done

  if [[ $current == -* ]]; then
    choices="--config --now --json --help $("$1" help "${typed[@]:0:2}" 2>/dev/null | head -n 1 | grep -o -- '--[a-z-]*')"
  else
    choices=$("$1" help --json | sed -n 's/^ *"name": "\(.*\)",$/\1/p' |
      awk -v first="${typed[0]}" -v count=${#typed[@]} 'count == 0 { print $1 } count == 1 && $1 == first { print $2 }')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current" | sort -u)
}
complete -o default -F _regbot regbot
