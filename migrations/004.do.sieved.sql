-- Sieved campaigns, and the order in which campaigns are served.

alter table campaigns
  add column kind text not null default 'full' check (kind in ('full', 'sieved')),
  add column priority integer not null default 0,
  -- Among campaigns of one priority, the one with the lowest turn is served next.
  add column turn bigint not null default 0,
  add unique (id, kind);

-- Null if the host cannot count sieved tasks.
alter table hosts
  add column sieved_numbers_per_second double precision check (sieved_numbers_per_second > 0),
  add column sieved_direct_numbers_per_second double precision check (sieved_direct_numbers_per_second > 0);

-- The two constraints keep a 1.0.0 server, which knows no kinds, from cutting or validating a sieved unit as a full one.
-- They hold for all existing rows, so `not valid` only spares reading them. The column is not named `kind`, because
-- one of that server's queries uses the name for something else.
alter table units
  add column tally_kind text not null default 'full',
  add column climbers numeric(40, 0),
  add column finds numeric(40, 0)[],
  add foreign key (campaign_id, tally_kind) references campaigns (id, kind) not valid,
  add check ((tally_kind = 'sieved' and state = 'validated') = (finds is not null)) not valid;
create index units_with_finds on units (campaign_id, start) where cardinality(finds) > 0;

alter table campaign_totals add column climbers numeric(40, 0) not null default 0;

create index balances_of_campaign on balances (campaign_id, user_id);

-- `numbers` stays what was validated of full campaigns.
alter table speed_intervals add column sieved_numbers numeric(40, 0) not null default 0;
alter table speed_mark add column sieved_numbers numeric(50, 0) not null default 0;

-- The three record tables of each sieved campaign from 1. server/records/store.ts says how servers share the work.
create table record_tables (
  campaign_id integer not null references campaigns on delete cascade,
  kind text not null check (kind in ('delay', 'class', 'path')),
  -- Only the records below proved_below count.
  records jsonb not null default '[]',
  proved_below numeric(40, 0) not null default 1,
  -- Whether the proof cannot go on from there.
  stopped boolean not null default false,
  -- The work under way, if any, and the time until which no other may begin.
  claim uuid,
  busy_until timestamptz not null default '-infinity',
  -- The lowest start of a unit that has lost its finds since that work began.
  reopened_at numeric(40, 0),
  primary key (campaign_id, kind)
);

-- What rested on a unit's finds goes with them, in the same transaction.
create function shorten_record_tables() returns trigger language plpgsql as $$
begin
  perform from record_tables where campaign_id = old.campaign_id order by kind for no key update;
  update record_tables
  set proved_below = least(proved_below, old.start), reopened_at = least(reopened_at, old.start), stopped = false
  where campaign_id = old.campaign_id;
  return null;
end $$;

create trigger shorten_record_tables after update of finds on units
for each row when (old.finds is not null and new.finds is distinct from old.finds)
execute function shorten_record_tables();
