#compdef aisle
# Completion for zsh. The program knows its own commands and options: see `aisle help complete`.

local -a answer choices
answer=("${(@f)$(command aisle complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
choices=("${(@)answer[2,-1]/$'\t'/:}")

compset -P 1 '--*='
case $answer[1] in
files) _files ;;
folders) _files -/ ;;
*) _describe aisle choices ;;
esac
