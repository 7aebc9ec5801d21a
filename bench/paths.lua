-- For wrk: gets the paths in a file, round and round, in the encoding that is named after it.
local requests, at = {}, 0

function init(args)
  for path in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("GET", path, {["Accept-Encoding"] = args[2]})
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function done(summary)
  local errors = summary.errors
  print(string.format("RESULT [%f, %d]", summary.requests / summary.duration * 1e6,
                      errors.status + errors.timeout + errors.connect + errors.read + errors.write))
end
