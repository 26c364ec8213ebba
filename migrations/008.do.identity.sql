-- One row. A worker knows its server by this id, so that its results follow the database to a new address.
create table server_identity (id uuid primary key);
insert into server_identity values (gen_random_uuid());
