// Redis executes a script atomically, which the port requires of each method.
//
// A plugin has four keys, and an entry's name is `<namespace>/<key>`:
//   entries  hash of name -> "<rank> <createdAt> <json>"
//   expiry   sorted set of names, scored by expiresAt
//   order    sorted set of "<namespace>/<rank>/<key>"; a lexicographic range lists a namespace in write order
//   writes   counter that generates the ranks

export const KEY_NAMES = ["entries", "expiry", "order", "writes"];

/** Removes the plugin's expired entries first, so that a script reads only live entries. */
const PRELUDE = `
local entries, expiry, order, writes = unpack(KEYS)
local namespace, now = ARGV[1], ARGV[2]
-- "0" is the character after "/", which no namespace contains.
local first, last = "[" .. namespace .. "/", "(" .. namespace .. "0"

local function find(name)
  return string.match(redis.call("HGET", entries, name) or "", "^(%d+) (%S+) (.*)$")
end

local function remove(name)
  local owner, key = string.match(name, "^(.-)/(.*)$")
  redis.call("ZREM", order, owner .. "/" .. find(name) .. "/" .. key)
  redis.call("ZREM", expiry, name)
  redis.call("HDEL", entries, name)
end

local function listOldestKeys(limit)
  local keys = redis.call("ZRANGE", order, first, last, "BYLEX", "LIMIT", 0, limit)
  for i, member in ipairs(keys) do keys[i] = string.match(member, "^.-/%d+/(.*)$") end
  return keys
end

for _, name in ipairs(redis.call("ZRANGE", expiry, "-inf", now, "BYSCORE")) do remove(name) end
`;

/** No JSON text is empty or "*", so an empty `expected` means "no entry" and "*" means "any value". */
const COMPARE = `
local key, expected = ARGV[3], ARGV[4]
local name = namespace .. "/" .. key
local _, _, current = find(name)
if expected ~= "*" and expected ~= (current or "") then return "unchanged" end
`;

export const READ = `${PRELUDE}
local found = {}
for i = 3, #ARGV do
  local _, _, json = find(namespace .. "/" .. ARGV[i])
  found[i - 2] = json or false
end
return found`;

export const PUT = `${PRELUDE}${COMPARE}
local json, expiresAt, maxInSpace, maxInPlugin, evict = unpack(ARGV, 5)
local added = current and 0 or 1
local namespaceCount = redis.call("ZLEXCOUNT", order, first, last) + added
local excess = math.max(0, namespaceCount - maxInSpace, redis.call("HLEN", entries) + added - maxInPlugin)
if evict == "true" then
  if excess >= namespaceCount then return "full" end
elseif excess > 0 and not current then
  return "full"
end

-- This first write allocates memory, so a Redis that is out of memory fails before anything is removed.
local rank = string.format("%016d", redis.call("INCR", writes))
if current then remove(name) end
if evict == "true" and excess > 0 then
  for _, oldest in ipairs(listOldestKeys(excess)) do remove(namespace .. "/" .. oldest) end
end
redis.call("HSET", entries, name, rank .. " " .. now .. " " .. json)
redis.call("ZADD", order, 0, namespace .. "/" .. rank .. "/" .. key)
if expiresAt ~= "" then redis.call("ZADD", expiry, expiresAt, name) end
return "changed"`;

export const REMOVE = `${PRELUDE}${COMPARE}
if not current then return "unchanged" end
remove(name)
return "changed"`;

export const LIST = `${PRELUDE}
local rows = {}
for i, key in ipairs(listOldestKeys(-1)) do
  local name = namespace .. "/" .. key
  local _, createdAt, json = find(name)
  rows[i] = { key, json, createdAt, redis.call("ZSCORE", expiry, name) }
end
return rows`;

export const COUNT = `${PRELUDE}
return redis.call("ZLEXCOUNT", order, first, last)`;

export const CLEAR = `${PRELUDE}
for _, key in ipairs(listOldestKeys(-1)) do remove(namespace .. "/" .. key) end`;
