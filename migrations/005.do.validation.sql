-- What keeps untrusted accounts from stalling the work, and a wrong clock from outlasting itself.

-- As for a host, but over all the hosts of an untrusted user. Its hosts that have earned nothing yet are held to these.
alter table users
  add column strikes integer not null default 0,
  add column struck_at timestamptz,
  add column expired_at timestamptz;
create index users_trusted on users (id) where trusted;

alter table units
  -- When time alone may change who can take it, so that it must be judged again.
  add column review_at timestamptz,
  -- When validated_at was first seen to lie in the future. Retention then counts from here.
  add column misdated_at timestamptz;
create index units_to_review on units (review_at) where review_at is not null;

-- The new rules may free a stuck unit, and may want a check of one that settled over a dissent.
update units set review_at = 'epoch'
where not pruned and (state = 'stuck'
  or id in (select unit_id from tasks where state = 'invalid' and turn is not null and not voided));

-- What is dated over five minutes ahead was dated by a wrong clock, and is not recent: see server/clock.ts.
create or replace function decayed(numbers double precision, since timestamptz, until timestamptz)
returns double precision language sql immutable as $$
  select case when until - since < interval '-5 minutes' then 0
    else numbers * power(0.5::float8, least(greatest(date_part('epoch', until - since), 0) / 604800, 200)) end
$$;
