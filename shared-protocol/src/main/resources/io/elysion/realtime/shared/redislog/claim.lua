#!lua flags=allow-oom
-- Claims a shard's due boards. Returns them, and the milliseconds until the next one is due (-1 if there is none).
local DUE, CLAIMS = unpack(KEYS)
local token, lifetime, most = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local served = {}
for i = 4, #ARGV do served[ARGV[i]] = true end

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local claimed, next_due, offset = {}, nil, 0
repeat
  local page = redis.call('ZRANGE', DUE, offset, offset + 31, 'WITHSCORES')
  for i = 1, #page, 2 do
    local board, wait = page[i], page[i + 1] - now
    if served[string.match(board, '^[^/]*')] then
      if #claimed == most or wait > 0 then
        next_due = math.max(wait, 0)
        break
      end
      claimed[#claimed + 1] = board
    end
  end
  offset = offset + 32
until next_due or #page == 0

for _, board in ipairs(claimed) do
  redis.call('HSET', CLAIMS, board, token)
  redis.call('ZADD', DUE, now + lifetime, board)
end
return { claimed, next_due or -1 }
