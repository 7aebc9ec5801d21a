-- What every plugin can use. It runs inside the sandbox, under the plugin's own limits.

-- Gives three lists for a text: its terms, and where each word starts and ends.
local split_terms = ...
local next, type, move = next, type, table.move

aisle = {}

-- Lua's own sort picks pivots by the clock, and pages have to agree with each other. This is stable.
local function sort(list, precedes)
  precedes = precedes or function(left, right) return left < right end
  local count, width, from, to = #list, 1, list, {}
  while width < count do
    for start = 1, count, 2 * width do
      local middle, stop = start + width, start + 2 * width
      if middle > count then middle = count + 1 end
      if stop > count then stop = count + 1 end
      local left, right = start, middle
      for at = start, stop - 1 do
        if left == middle or (right < stop and precedes(from[right], from[left])) then
          to[at], right = from[right], right + 1
        else
          to[at], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end
table.sort = sort

-- Orders values of any types, numbers before text.
local function precedes(left, right)
  local kind = type(left)
  if kind ~= type(right) then return kind < type(right) end
  if kind == "boolean" then return right and not left end
  return (kind == "number" or kind == "string") and left < right
end

-- In order of key, since Lua's own order differs from run to run.
function pairs(values)
  local keys, at = {}, 0
  for key in next, values do keys[#keys + 1] = key end
  sort(keys, precedes)
  return function()
    repeat at = at + 1 until keys[at] == nil or values[keys[at]] ~= nil
    if keys[at] ~= nil then return keys[at], values[keys[at]] end
  end
end

function aisle.amount(money)
  if money == nil then return nil end
  local whole, fraction = string.match(money, "^(%d+)%.?(%d*)$")
  if whole == nil then error("not an amount: " .. money, 2) end
  return tonumber(whole .. string.sub(fraction .. "0000", 1, 4))
end

function aisle.quote(value)
  local function escape(byte) return string.format("\\u%04x", string.byte(byte)) end
  return '"' .. string.gsub(value, '[%c"\\]', escape) .. '"'
end

-- A key is a function of a hit, or the name of a field or an attribute.
local function reader_of(key)
  if type(key) == "function" then return key end
  if type(key) ~= "string" then error("the key has to be a field's name or a function", 3) end
  return function(hit)
    local value = hit[key]
    if value == nil then value = hit.attributes[key] end
    if type(value) == "table" then value = value[1] end
    if key == "price" or key == "regular_price" then return aisle.amount(value) end
    return value
  end
end

function aisle.sort_by(hits, key, direction)
  if direction ~= nil and direction ~= "asc" and direction ~= "desc" then
    error('the direction has to be "asc" or "desc"', 2)
  end
  local read, values = reader_of(key), {}
  for _, hit in ipairs(hits) do
    local value = read(hit)
    values[hit] = type(value) == "string" and tonumber(value) or value
  end
  sort(hits, function(left, right)
    left, right = values[left], values[right]
    if left == nil or right == nil then return left ~= nil end
    if direction == "desc" and type(left) == type(right) then return precedes(right, left) end
    return precedes(left, right)
  end)
  return hits
end

function aisle.to_top(hits, is_chosen)
  return aisle.sort_by(hits, function(hit) return is_chosen(hit) and 0 or 1 end)
end

function aisle.to_bottom(hits, is_chosen)
  return aisle.sort_by(hits, function(hit) return is_chosen(hit) and 1 or 0 end)
end

-- Each place gets the best hit whose value is not among the `gap` before it. Failing that, it gets
-- the one whose value was seen longest ago.
function aisle.spread(hits, key, gap)
  gap = gap or 1
  local read, values, last_place = reader_of(key), {}, {}
  for _, hit in ipairs(hits) do
    local value = read(hit)
    values[hit] = type(value) == "string" and string.lower(value) or value or hit
  end
  for place = 1, #hits do
    local chosen, longest = place, 0
    for at = place, #hits do
      local distance = place - (last_place[values[hits[at]]] or -gap)
      if distance > longest then chosen, longest = at, distance end
      if distance > gap then break end
    end
    local hit = hits[chosen]
    move(hits, place, chosen - 1, place + 1)
    hits[place], last_place[values[hit]] = hit, place
  end
  return hits
end

function aisle.words(text)
  local _, starts, ends = split_terms(text)
  local words = {}
  for at = 1, #starts do words[at] = string.sub(text, starts[at], ends[at]) end
  return words
end

-- The first and last byte of each place where the text has the phrase.
local function find_phrase(text, phrase)
  local terms, starts, ends = split_terms(text)
  local sought, found, first = split_terms(phrase), {}, 1
  while #sought > 0 and first + #sought - 1 <= #terms do
    local same = 0
    while same < #sought and terms[first + same] == sought[same + 1] do same = same + 1 end
    if same == #sought then
      found[#found + 1] = {starts[first], ends[first + same - 1]}
      first = first + same
    else
      first = first + 1
    end
  end
  return found
end

function aisle.has_words(text, phrase)
  return #find_phrase(text, phrase) > 0
end

function aisle.replace_words(text, phrase, replacement)
  local made, rest = "", 1
  for _, place in ipairs(find_phrase(text, phrase)) do
    made = made .. string.sub(text, rest, place[1] - 1) .. (replacement or "")
    rest = place[2] + 1
  end
  if rest == 1 then return text end
  made = string.gsub(made .. string.sub(text, rest), "%s+", " ")
  return string.match(made, "^ ?(.-) ?$")
end
