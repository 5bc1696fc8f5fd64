# A failure that reports a disruption. The first group is its duration.
'unreachable during disruption.{0,200}? for at least ((?:\d+[hms])+)\b'
