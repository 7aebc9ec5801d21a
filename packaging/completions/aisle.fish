# Completion for fish. The program knows its own commands and options: see `aisle help complete`.

function __aisle_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l option (string match --regex -- '^--[^=]*=' "$word")
    set -l value (string replace --regex -- '^--[^=]*=' '' "$word")
    set -l answer (command aisle complete -- $before[2..] "$word" 2>/dev/null)
    set -l choices $answer[2..]

    switch "$answer[1]"
        case files
            set choices (__fish_complete_path "$value")
        case folders
            set choices (__fish_complete_directories "$value")
    end
    string join \n -- "$option"$choices
end

complete --command aisle --no-files --arguments '(__aisle_complete)'
