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
