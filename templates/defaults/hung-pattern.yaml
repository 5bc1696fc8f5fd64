# A failure that says that an upgrade did not finish.
'did not (?:complete|finish) upgrad|upgrade (?:did not (?:complete|finish)|timed out)'
