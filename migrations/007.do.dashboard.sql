-- Finding users, teams and hosts by name, and telling the admin what hosts were told.

-- The words of a name. The built-in parser would keep "lab.example.org" whole, and read "rack-7" as a negative number.
create function name_words(name text) returns text[] language sql immutable as $$
  select array_remove(regexp_split_to_array(lower(normalize(name, nfkc)), '[\s!-/:-@[-`{-~]+'), '')
$$;

create index users_by_word on users using gin (array_to_tsvector(name_words(name_key)));
create index teams_by_word on teams using gin (array_to_tsvector(name_words(name_key)));
create index hosts_by_word on hosts using gin (array_to_tsvector(name_words(name)));

-- Why the host's last lease was empty, if something hindered it.
alter table hosts add column refusal_reason text, add column refusal_message text;
