-- What every script about one board starts with. Lua makes each of these functions anew in every call, so appends, which
-- are by far the most calls, include only log.lua.
-- include log.lua

local function snapshot()
  return { NOW, redis.call('HGETALL', HEAD) }
end

-- Costs an INFO, so it is only for those who read the store next.
local function snapshot_with_rewind_flag()
  local head = snapshot()
  head[3] = may_be_rewound() and 1 or 0
  return head
end

local function holds_claim(token)
  return redis.call('HGET', CLAIMS, BOARD) == token
end

local function due_now()
  redis.call('ZADD', DUE, NOW, BOARD)
  redis.call('PUBLISH', 'elysion:due', string.match(DUE, '%d+'))
end

local function due_at(time)
  if time <= NOW then due_now() else redis.call('ZADD', DUE, time, BOARD) end
end

local function is_leased()
  return redis.call('ZCOUNT', LEASES, string.format('(%d', NOW), '+inf') > 0
end

-- Nil unless a rebuild is wanted.
local function compaction_due_at()
  local full, compact, after = unpack(redis.call('HMGET', HEAD, 'full', 'compact', 'compactAfter'))
  if full then return NOW end
  return compact and math.max(NOW, tonumber(after) or 0) or nil
end

-- Only for a board with nothing unsaved.
local function expire_later()
  for _, key in ipairs({ HEAD, LOG, AUTHORS, RETIRED }) do redis.call('PEXPIRE', key, RETENTION) end
end

-- Notes how a log that starts is numbered: '' for numbers that only Redis keeps, 'history', or the stored position.
-- Returns its first number, which is above the known one. The class Numbering gives the reasons.
local function number_log(numbering, known)
  local follows = tonumber(numbering)
  redis.call('HDEL', HEAD, 'follows', 'run')
  if numbering == '' then return known + 1 end
  redis.call('HSET', HEAD, 'run', run_id())
  if follows then redis.call('HSET', HEAD, 'follows', numbering) end
  local LEAP, micros, highest = 100000000, clock[1] * 1000000 + clock[2], math.max(known, follows or 0)
  return micros > highest and micros or highest + LEAP + micros % LEAP
end

-- Begins an empty log. Its position is new, so no replica from before can append without reconciling.
local function start_log(number, append, cause, generation, version)
  redis.call('DEL', LOG)
  redis.call('HDEL', HEAD, 'unsavedSince', 'failures', 'hurry', 'damage', 'missingSince', 'missingSeenAt',
    'pause', 'pausedUntil', 'agreed', 'noGainSize', 'noGainBytes')
  redis.call('HSET', HEAD, 'v', 1, 'generation', generation, 'version', version, 'bytes', 0, 'savedBytes', 0,
    'last', number, 'lastAppend', append, 'saved', number, 'savedAppend', append,
    'start', number, 'startCause', cause, 'startedAt', NOW)
  expire_later()
end

local function add_parked(generation, reason, kind, user, update)
  redis.call('XADD', PARKED, '*', 'v', 1, 'generation', generation, 'reason', reason, 'kind', kind, 'user', user,
    'update', update)
  redis.call('HINCRBY', PARKED_SIZES, BOARD, #update)
end
