-- A shop's table of visitors. Each tick replaces a few, so a large heap stays alive while garbage
-- piles up. Lua marks a table in one go, so the visitors are spread over many small ones.

local SHARDS, SLOTS, LOGINS_PER_TICK = 100, 200, 8

local function new_visitor(id)
  local cart = {}
  for item = 1, 3 do
    cart[item] = { product = "product " .. (id * item) % 5000, count = item }
  end
  return { user = "user " .. id, cart = cart }
end

local shards = {}
for shard = 1, SHARDS do
  shards[shard] = {}
  for slot = 1, SLOTS do
    shards[shard][slot] = new_visitor(shard * SLOTS + slot)
  end
end

math.randomseed(1)

function tick(number)
  for login = 1, LOGINS_PER_TICK do
    shards[math.random(SHARDS)][math.random(SLOTS)] = new_visitor(number * LOGINS_PER_TICK + login)
  end
end
