# A failure that says one of these, in any letter case, may be an outside service's fault.
[quota exceeded, QuotaExceeded, exceeded quota, LimitExceeded, rate limit, TooManyRequests, too many requests, throttl,
 insufficient capacity, InsufficientInstanceCapacity, bad gateway, service unavailable, gateway timeout, gateway time-out,
 no such host, could not resolve host, no space left, certificate has expired, acquire lease]
