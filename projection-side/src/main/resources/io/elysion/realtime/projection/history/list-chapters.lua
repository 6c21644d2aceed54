#!lua flags=no-writes
-- The named fields of a board's chapters, from an index of its list on.
-- include /io/elysion/realtime/shared/redislog/chapters.lua
local chapters = {}
for _, id in ipairs(redis.call('LRANGE', KEYS[1], ARGV[1], -1)) do
  local values = redis.call('HMGET', chapter_key(id), unpack(ARGV, 2))
  if values[1] then
    local fields = { 'id', id }
    for i, value in ipairs(values) do
      fields[2 * i + 1], fields[2 * i + 2] = ARGV[i + 1], value or ''
    end
    chapters[#chapters + 1] = fields
  end
end
return chapters
