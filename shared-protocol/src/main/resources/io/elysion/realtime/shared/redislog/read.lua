#!lua flags=no-writes
-- Returns a page of entries. XRANGE can only count them, and a hundred large ones would not fit a small node's heap.
local LOG, from, to, max_entries, max_bytes = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
local page, bytes = {}, 0
while #page < max_entries and bytes < max_bytes do
  local entry = redis.call('XRANGE', LOG, from, to, 'COUNT', 1)[1]
  if not entry then break end
  page[#page + 1] = entry
  for _, field in ipairs(entry[2]) do bytes = bytes + #field end
  from = '(' .. entry[1]
end
return page
