-- What the operator governs with: the project's words, finer blocks, named tokens, and erasure.

-- For a team's history.
create index earnings_of_team on earnings (team_id, starts_at) where span = 'day' and team_id is not null;

alter table settings
  add column project_name text not null default 'collatz-grid',
  add column description text not null default '',
  add column contact text not null default '',
  add column notice text not null default '';

alter table blocks
  -- Whether a device part must be the device's whole text, in any case, with no wildcard.
  add column exact boolean not null default false,
  -- If app_version is a range, the version_number() of all that it covers.
  add column versions nummultirange;

-- Orders versions: 1.2.3 is 1000002000003, and a pre-release of it lies a half below. Other text has no number.
create function version_number(version text) returns numeric language sql immutable as $$
  select part[1]::numeric * 1e12 + part[2]::numeric * 1e6 + part[3]::numeric - case part[4] when '-' then 0.5 else 0 end
  from regexp_match(version, '^v?([0-9]{1,6})\.([0-9]{1,6})\.([0-9]{1,6})($|[-+])') part
$$;

create function fits_part(value text, pattern text, exact boolean) returns boolean language sql immutable as $$
  select case when exact then pattern is null or lower(btrim(value)) = lower(pattern) else fits_pattern(value, pattern) end
$$;

create or replace view blocked_setups as
select b.id as block_id, s.id as setup_id, b.reason
from blocks b
join setups s on
  case when b.versions is null then coalesce(b.app_version = s.app_version, true)
    else b.versions @> version_number(s.app_version) end
  and fits_part(s.device_vendor, b.device_vendor, b.exact)
  and fits_part(s.device_name, b.device_name, b.exact)
  and fits_part(s.device_driver, b.device_driver, b.exact);

-- A token is deleted when it is revoked. The log keeps its name.
create table admin_tokens (
  id bigint generated always as identity primary key,
  name text not null,
  name_key text not null unique,
  scope text not null check (scope in ('admin', 'metrics')),
  token_hash bytea not null unique,
  created_at timestamptz not null
);

-- Null: the server's own admin token.
alter table admin_log add column token_name text;

-- An erased account keeps its rows, since tasks and credit refer to them, but nothing in them says who it was.
alter table users
  add column erased boolean not null default false,
  add column name_locked boolean not null default false;
alter table hosts
  -- The hosts of an erased user are hidden too.
  add column hidden boolean not null default false,
  add column name_locked boolean not null default false;

-- Set while only one user has ever had this setup. Its text could then tell who that was, so erasing the user blanks it.
alter table setups add column sole_user_id bigint;
update setups s set sole_user_id = used.user_id
from (
  select setup_id, min(user_id) as user_id
  from (
    select setup_id, user_id from hosts
    union all select unnest(array[setup_id, report_setup_id]), user_id
    from (select distinct setup_id, report_setup_id, user_id from tasks) kinds
  ) uses
  group by 1 having min(user_id) = max(user_id)
) used
where s.id = used.setup_id;

create or replace function find_setup() returns trigger language plpgsql as $$
declare
  sole bigint;
begin
  loop
    select id, sole_user_id into new.setup_id, sole from setups
    where (app_version, device_vendor, device_name, device_driver)
      = (new.app_version, new.device_vendor, new.device_name, new.device_driver);
    if not found then
      insert into setups (app_version, device_vendor, device_name, device_driver, sole_user_id)
      values (new.app_version, new.device_vendor, new.device_name, new.device_driver, new.user_id)
      on conflict do nothing;
    elsif sole <> new.user_id then
      -- The next round looks again, in case an erasure came first.
      update setups set sole_user_id = null where id = new.setup_id;
    else
      return new;
    end if;
  end loop;
end $$;
