#include "bot/text/secret_kinds.h"

/* clang-format off */

/* Punctuation as it is, or escaped for JSON (perhaps several times), HTML or a URL. */
#define ESCAPED_QUOTE "&(?:amp;)?(?:quot|apos|#0?3[49]|#x2[27]);|%(?:25)?2[27]|\\\\{1,4}u002[27]"
#define QUOTE "(?:\\\\{0,7}+[\"']|" ESCAPED_QUOTE ")"
#define EQUALS "(?:=>|=&gt;|:=|=|%(?:25)?3[dD]|&#61;|&#x3[dD];|\\\\{1,4}u003[dD])"
#define COLON "(?::|%(?:25)?3[aA])"
#define SPACES "(?:[ \\t]|%20)*+"
#define LINE_END "(?:\\n|\\\\{1,4}n)"
#define NEXT_LINE " *+\\n(?:[\\d\\[][\\dTZ:.,+/\\[\\]-]{7,40}+(?: [\\d:.,\\]]{8,20}+)?+ )?+" /* past its time */

/* Values. */
#define PLACEHOLDER "true|false|on|off|null|nil|none|undefined|<nil>|<none>|<set|<?(?i:redacted)>?|[^\\w\\s]{1,2}|\\*+|\\$\\{?\\w+\\}?|%[sv]"
#define NOT_A_SECRET "(?!(?:" PLACEHOLDER ")(?:[\\s\"'`\\\\,;})&]|$)|\\[masked\\]|\\$\\(|\\$?\\{\\{|/(?-i:[a-z]{3,12})/)"
#define WRAPPER "(?:\\[\\]string\\{|\\[\\]byte\\(|\\$(?=')|\\s*+string\\(\\d++\\) |\\[ ?|[bu](?=\\\\*+[\"'])|[\\w.]{1,24}+\\(|\\(\\*?string\\) ?\\((?:len=\\d++\\) )?)?"
#define QUOTED_VALUE WRAPPER QUOTE NOT_A_SECRET \
  "\\K(?:[^\"'\\\\\\n&%]++|(?!" ESCAPED_QUOTE ")(?:[&%]|\\\\++(?![\"']))|(?<=\\w)'(?=\\w))++"
#define BARE_VALUE NOT_A_SECRET "(?![{\\[(|>=,]|&(?-i:[A-Za-z0-9.]++)\\{)\\K" \
  "(?:[^\\s\"'\\\\&%,;]++|(?!" ESCAPED_QUOTE "|(?:[&,;]|&amp;|%26)(?:[a-zA-Z][\\w.-]{0,30}+(?:[=:]|%3[dD])|\\s|$))[&%,;])++"
#define VALUE "(?:" QUOTED_VALUE "|" BARE_VALUE ")"

/* What a value must look like where a name alone is too weak a sign. */
#define IN_VALUE "[\\w+/.~!@#$%^&*=-]"
#define HAS_DIGIT "(?=" IN_VALUE "{0,200}\\d)(?=[^\\s\"':]{8})"
#define LOOKS_RANDOM "(?-i:(?=" IN_VALUE "{0,80}?[a-zA-Z]\\d++[a-zA-Z])" \
  "(?:(?=" IN_VALUE "{0,80}?[A-Z])(?=" IN_VALUE "{0,80}?[a-z])(?=" IN_VALUE "{8})|(?=[a-zA-Z0-9]{16})))"
#define RANDOM_VALUE "(?:" WRAPPER QUOTE "|\\[)?" LOOKS_RANDOM BARE_VALUE

/* Names. Some say that they hold a fact about a secret, as TOKEN_FILE and secretName do. */
#define PASSWORD "pass(?:word|wd|phrase)"
#define CREDENTIAL "(?:" PASSWORD "|token|secret(?:[_.-]?key(?:_base)?)?|(?-i:SECRET_ID)|sonar\\.login|credentials?|creds|(?:store|key)pass|" \
  "(?:api|access|private|account|app|auth|encryption|signing|master|license|subscription|activation)[_.-]?key|" \
  "(?<=[_.-])(?<!\\bold_)(?:pwd|pw|pass)(?![\"']?[=:] ?\\d{1,4}\\b))"
#define ABOUT "(?:names?|namespace|file(?:name)?|path|dir|ur[il]|u?id|ref|type|count|hash|sha\\d*|version|ttl|" \
  "expir[a-z]*|timeout|len(?:gth)?|size|enabled?|required|policy|mode|stdin|env|user(?:name)?|endpoint|provider|" \
  "helper|header|limit|seconds|prefix|source|store|location|error)"
#define PREFIX "[\\w.-]{0,80}?"
#define NAME PREFIX CREDENTIAL
#define LONGER_NAME NAME "[\\w.-]{0,40}+(?<![.-])"
#define NOT_ABOUT "(?!" PREFIX "(?:[_.-]|(?-i:(?<=[a-z])(?=[A-Z])))" ABOUT "(?![\\w.-]))"
#define VARIABLE "(?-i:(?=(?:(?<=\\\\)n)?[A-Z0-9_]++(?![a-z.-])))" NOT_ABOUT NAME "(?:_\\w{1,40}+|\\d++)"
#define SURE_NAME "(?:" NAME "|" VARIABLE ")"
#define NAME_CUES "password", "passwd", "passphrase", "token", "secret", "creds", "credential", "_pw", "_pass", \
  ".pass", "-pass", "storepass", "keypass", "sonar.login", "_key", "-key", ".key", "apikey", "accesskey", "privatekey", "accountkey", \
  "appkey", "authkey", "encryptionkey", "signingkey", "masterkey", "licensekey", "subscriptionkey", "activationkey"

/* Kubernetes logs name its Secret objects as namespace/name or with dashes. */
#define NOT_AN_OBJECT "(?!(?-i)" PREFIX "secret[\"']?[:=] ?" QUOTE "?[a-z][a-z0-9]*+[/-][a-z][a-z0-9./-]*+(?![\\w=+]))"

/* "renewed the token for a pod". No form below takes this, and saying so at once saves trying them all. */
#define NOT_IN_A_SENTENCE "(?!(?-i)[\\w.][\\w.-]*+ (?!is |was )(?:(?!value)[a-z])++ )"

/* How a name and its value are joined. "failed to get token: connection refused" is none of these. */
#define JOINED QUOTE "?\\]?" SPACES "(?:" EQUALS "|" COLON ")" SPACES
#define ASSIGNED SURE_NAME QUOTE "?\\]?" SPACES "(?:" EQUALS "(?: ?| ++(?=" QUOTE "|\\S++ *+$))" VALUE \
  "|" COLON SPACES "(?:" QUOTED_VALUE "|\\[?" HAS_DIGIT BARE_VALUE "))"
#define IN_STRUCT "(?:(?<=[{,\\[])|(?=[\\w.-]++:[^\\s:}]++(?:\\}| \\w++:\\S)))" NAME ":(?![\\s:]|\\d{1,5}\\b)" NOT_A_SECRET \
  "\\K[^\\s\"'\\\\,{}\\[\\]&]++"
#define IN_YAML "(?<![a-z] )" SURE_NAME ":[ \\t]++(?=\\S++ *+$)" BARE_VALUE
#define BELOW SURE_NAME QUOTE "?(?:(?: is| )?[:=](?: [|>][+-]?|\\n(?=\\n))?| \\\\)" NEXT_LINE \
  "(?:[ \\t]++(?=[^\\s:]++ *+$)(?!-)" VALUE "|[ \\t]*+" RANDOM_VALUE ")"
#define AS_OPTION "(?=-)(?![\\w-]*?-(?:no|ask|with|use|show)-)" NAME "(?:(?<!-secret)|(?<=--secret|client-secret))" \
  "(?: ++|" QUOTE ",\\s*+(?=" QUOTE ")|\\n *+- )(?!" QUOTE "?-)" VALUE
#define AS_ELEMENT SURE_NAME "(?:" QUOTE ")?(?: [\\w:]++=\"[^\"\\n]*+\")*+(?:>|&gt;)(?:<!\\[CDATA\\[)?" NOT_A_SECRET \
  "\\K[^<\\n]{1,1900}?(?=\\]\\]>|</|&lt;/)"
#define VALUE_FIELD "(?:" QUOTE "|[\\s,;]|%2c|" LINE_END "|(?:type|name|id)=\\S{1,20}+|type" JOINED QUOTE "?\\w{1,20}+)++" \
  "(?:(?<=\\n|\\n |\\n  )[^\\n]{0,60}? " QUOTE "?|[\\w.]{1,20}?)??value"
#define AS_PAIR "(?:" SURE_NAME "(?:" VALUE_FIELD JOINED "(?:[|>][+-]?" NEXT_LINE " *+)?" VALUE \
  "|</\\w++>\\s*+<(?:value|string)>" NOT_A_SECRET "\\K[^<\\n]++))"
#define IN_PROSE PREFIX PASSWORD "(?: is| was)? (?:(?=" QUOTE "[^\\s\"']*?\\d)" QUOTED_VALUE \
  "|(?=[a-z]{2,40}+\\d|\\w\\d[a-z])(?=[\\w!@#$%^&*]{7})(?![\\w-]*+[:/.]\\w)" BARE_VALUE ")"
#define AFTER_VARIABLE "(?-i:(?=[A-Z0-9_]++[\"' \\t]))(?=\\w+_)" NAME "(?:" QUOTE ", ?" QUOTE "|[ \\t]++)" HAS_DIGIT "(?=[a-z])" BARE_VALUE
#define IN_BRACKETS NAME "(?:" QUOTE ", ?|\\()(?=" QUOTE HAS_DIGIT ")" QUOTED_VALUE "(?=" QUOTE "\\))"
#define IN_TABLE "(?<=\\| )(?!\\w++-pass )" SURE_NAME " ++\\| ++" HAS_DIGIT "(?=[a-z]\\S*+ ++\\|)" BARE_VALUE
#define BEFORE_RANDOM NOT_ABOUT LONGER_NAME "(?:" JOINED "|(?: is| was)?[ \\t]++|" QUOTE "(?:, ?| ++)|\\((?=" QUOTE "))" RANDOM_VALUE

#define ARGUMENTS "(?: ++[^\\s|;&]{1,200}+){0,12}? ++"
#define BASE64 "[A-Za-z0-9+/=]"
#define WRAPPED_BASE64 BASE64 "++(?:(?<=" BASE64 "{40})\\n[ \\t]*+" BASE64 "++$)*+"

const SecretKind secret_kinds[] = {
  [SECRET_KEY_BEGIN] = { { "-----begin" }, "-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----\\K" },
  [SECRET_KEY_END] = { { "-----end" }, "-----END [A-Z ]{0,30}PRIVATE KEY" },

  /* Known by name. */
  { { NAME_CUES },
    "(?i)" NOT_IN_A_SENTENCE "(?=" NAME ")" NOT_AN_OBJECT "(?:" AS_PAIR "|" ASSIGNED "|" IN_STRUCT "|" IN_YAML "|" BELOW
    "|" AS_OPTION "|" AS_ELEMENT "|" IN_PROSE "|" AFTER_VARIABLE "|" IN_BRACKETS "|" IN_TABLE
    "|" BEFORE_RANDOM ")", FROM_NAME },
  { { "value\"", "value'", "value\\", "value=", "value:" },
    "(?i)value" JOINED VALUE "(?=(?:" QUOTE "|[\\s,])++(?:name|key)" JOINED QUOTE "?" SURE_NAME "(?![\\w.-]))" },
  { { "apikey", "api_key", "api-key", "accesskey", "access_key", "access-key", "private_key", "privatekey",
      "accountkey" },
    "(?i)" CREDENTIAL QUOTE "? ?[:=] *+" VALUE },
  { { "_key", ".key", "-key", "?key=", "&key=", "clientkey", "sharedkey", "auth", "?code=", "&code=", "session=", "sessionid", "session_id", "_pat" },
    "(?i)(?:(?:[_.?&-]|client|shared)key|auth|[?&]code|session(?:_?id)?|_pat)(?:" JOINED "|(?<=-key) )"
    "(?=" QUOTE "?(?!0x)[\\w+/=-]{16})" RANDOM_VALUE },
  { { ";pwd=", "; pwd=", "_auth=", "_psw=", " pass:" }, "(?:; ?(?i:pwd)=|\\b_auth=|_PSW=| pass:(?=\\S{5}))" VALUE },
  { { "pass=", "pass:", "pass\"", "pass'", "pwd=", "pwd:", "pwd\"", "pwd'" },
    "(?<![\\w.-])(?:pass|pwd)" JOINED "(?:" RANDOM_VALUE "|(?=" QUOTE "?" HAS_DIGIT "[a-z]{2})" VALUE ")" },
  { { "pass=", "pass:", "pass\"", "pass'", "pass ", "pwd=", "pwd:", "pwd\"", "pwd'" },
    "(?i)(?<=db|ssh|sql|ftp|smtp|root|user|bind|admin|proxy|login|require)(?:pass|pwd)"
    "(?:" JOINED "(?!\\d{1,4}\\b)|(?<=requirepass) )" VALUE },
  { { "pwd={", "password={" }, "(?i)(?<=;|; )(?:pwd|password)=\\{(?!\\{)\\K[^}\\n]++(?=\\})" },
  { { "_auth=", "_authtoken ", "hmac_key=", "-art-api:" },
    "(?:(?<=CLI)_AUTH=|_authToken |HMAC_KEY=|(?i:-art-api): *+)" VALUE },
  { { "auth=(", "auth(", "credential(", "credentials(" },
    "(?i)(?:auth=|(?<=basic|digest|proxy|ntlm)auth|(?<=network|password)credentials?)\\(" QUOTE "[^\\s\"']{1,64}?" QUOTE ", ?"
    QUOTED_VALUE },
  { { "password", "passphrase" }, /* the echoed answer to a prompt */
    "(?i)" PASSWORD "(?: for [^\\n]{1,120}?| \\([^\\n)]{1,60}+\\))?:" NEXT_LINE
    "(?=[a-z0-9]\\S*?[\\d!@#$%^&*]|(?-i:[a-z]{8}))(?=[^\\s:/()]{6,64}+ *+$)" BARE_VALUE },
  { { "identified " }, "(?i)identified (?:with \\w++ )?by " QUOTED_VALUE },

  /* Options of common tools. */
  { { " login ", "twine ", "sshpass ", "mongo ", "mongosh ", "mongodump ", "mongorestore " },
    "(?: login|twine|sshpass|mongo\\w*+)" ARGUMENTS "-p[ =]?+(?!-)" VALUE },
  { { "mysql", "mariadb" }, "(?:mysql|mariadb)[a-z-]*+" ARGUMENTS "-p(?=\\S)" VALUE },
  { { "redis-cli " }, "redis-cli" ARGUMENTS "-a " VALUE },
  { { "sqlcmd ", "ipmitool ", "zip " }, "\\w++" ARGUMENTS "-P ?" VALUE },
  { { "ldapsearch ", "ldapadd ", "ldapmodify ", "ldapwhoami " }, "\\w++" ARGUMENTS "-w ?" VALUE },
  { { "htpasswd " }, "htpasswd(?: -\\w++)*? -\\w*?b\\w*+(?: -\\w++)*+(?: [^\\s|>]++){1,2} (?![|>])" VALUE },
  { { "vault login ", "cargo login ", "snyk auth ", "convertto-securestring " },
    "(?:(?:vault|cargo) login |snyk auth |(?i:convertto-securestring (?:-string )?))(?!-|`|failed|first|to )" VALUE },
  { { "openssl ", "nuget " }, "\\w++" ARGUMENTS "-(?:k|ApiKey) " VALUE },
  { { "codecov " }, "codecov" ARGUMENTS "-t " VALUE },
  { { "7z ", "7za ", "-keychain " }, "[\\w-]++" ARGUMENTS "-p ?" VALUE },
  { { "signtool" }, "signtool(?:\\.exe)?" ARGUMENTS "/p " VALUE },
  { { "sqlplus " }, "sqlplus" ARGUMENTS "\\w++/\\K[^\\s@]++" },
  { { "lftp " }, "lftp" ARGUMENTS "-u [^\\s,]++," VALUE },
  { { "mc alias set " }, "mc alias set \\S++ \\S++ \\S++ " VALUE },
  { { "rabbitmqctl " }, "rabbitmqctl (?:add_user|change_password) \\S++ " VALUE },
  { { "curl " }, "curl" ARGUMENTS "-[a-zA-Z]{1,8}u ?[\"']?[\\w.@-]{1,64}+:(?![/$])\\K[^\\s\"']++" },
  { { "echo " }, "echo (?:-n )?(?=[^\\n|]{1,400}+\\|[^\\n]{0,200}?--(?:password-stdin|with-token))" VALUE },
  { { "echo " }, "echo [\"']?[\\w.-]++:(?!\\$)\\K[^\\s\"'|]++(?=[\"']? ?\\| ?(?:sudo )?chpasswd)" },
  { { " -u", " --user", " --proxy-user" },
    " (?:-u ?|-U (?=\\S+%)|--(?:proxy-)?user[ =])[\"']?(?:[a-zA-Z][\\w.@-]{1,64}+)?[:%](?![/$]|\\d++(?!\\w))\\K[^\\s\"']{6,}+" },

  /* Pull secrets, kubeconfigs and the data of Kubernetes Secrets. */
  { { "auth\"", "auth\\", "auth'", "auth&", "auth%2", "dockerconfigjson", "dockercfg", "key-data", "tls.key" },
    "(?i)(?:auth|dockerconfigjson|dockercfg|key-data|tls\\.key)" QUOTE "? ?" COLON SPACES WRAPPER QUOTE "?"
    "(?=" BASE64 "{8})(?!(?-i:[a-z]{1,12}+)\\b)\\K" WRAPPED_BASE64 },
  { { "LS0tLS1CRUdJTi", "0tLS0tQkVHSU4", "tLS0tLUJFR0lO" }, WRAPPED_BASE64 }, /* "-----BEGIN" at each offset */

  /* Headers and addresses. */
  { { "authorization" },
    "(?i)authorization(?:" JOINED "|" QUOTE ", ?|" VALUE_FIELD JOINED ")(?:" WRAPPER QUOTE "|\\[)?"
    "(?:(?:basic|bearer|token|negotiate|ntlm|api-?key|bot|oauth)(?: |%20|\\+)++|(?:[a-z]{2,12}+ )?" LOOKS_RANDOM ")" BARE_VALUE },
  { { "bearer ", "bearer%20" }, "(?i)bearer(?: |%20)\\K(?=[\\w.~+/=-]{0,200}\\d)[\\w.~+/=-]{12,}+" },
  { { "cookie" }, "(?i)cookie" QUOTE "?: *+(?:" WRAPPER QUOTE "|\\[)?[\\w.-]{1,100}+=\\K[^\\n\"']++" },
  { { "://" },
    "://(?:\\K[\\w-]{20,128}+(?=:(?:x-oauth-basic|[xX])?@)|(?:[^\\s/:\"']{0,128}+:\\K[^\\s/\"']{1,256}"
    "|[\\w-]{1,64}+:(?!\\d*+/|[$<{])\\K[^\\s@\"']{1,256}+(?!@sha256)"
    "|\\K(?:[A-Za-z0-9]{32,128}+|(?=\\w{20})" LOOKS_RANDOM "\\w++)(?!@sha256))(?=@[\\w\\[]))" },
  { { ":\\/\\/" }, ":\\\\/\\\\/[^\\s/:@\"']{0,128}+:\\K[^\\s/\"']{1,256}(?=@\\w)" },
  { { "%3A%2F%2F" }, "(?i)%3A%2F%2F[\\w.-]{0,128}+%3A\\K(?:(?!%2F)[\\w.~%!*-]){1,256}(?=%40)" },
  { { "@tcp(", "@unix(" }, "[^\\s:]{1,128}+:\\K\\S{1,256}?(?=@(?:tcp|unix)\\()", FROM_WORD },
  { { "jdbc:oracle:" }, "jdbc:oracle:\\w++:\\w++/\\K[^\\s@]++(?=@)" },
  { { "signature=", "sig=" }, "(?i)(?<=[?&;-]|, )sig(?:nature)?=\\K[\\w%+/=-]{16,}+" },
  { { "hooks.slack.com/", ".com/api/webhooks/", ".com/webhookb2/" },
    "(?:hooks\\.slack\\.com/[a-z]++|\\.com/api/webhooks|\\.com/webhookb2)/\\K[\\w/@-]{16,}+" },

  /* Known by shape: JWTs, pull secrets in base64, and the tokens of well-known services. */
  { { "eyJ", "ewog" },
    "(?<![\\w+/-])(?:eyJ[\\w-]{8,}+\\.[\\w-]{8,}+(?:\\.[\\w-]*+)?|(?:eyJhdXRocy|ewogICJhdXRocy)[\\w+/=]++)" },
  { { "sha256~" }, "sha256~\\K[\\w-]{20,}+" },
  { { "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glrt-", "dckr_pat_", "k_live_", "pypi-AgE",
      "AGE-SECRET-KEY-" },
    "(?:\\b(?:gh[posur]_|github_pat_|glpat-|glrt-|dckr_pat_|pypi-AgE|AGE-SECRET-KEY-)|(?<=\\b[sr])k_live_\\K)[\\w-]{20,}+" },
  { { "npm_", "hf_", "hvs.", "sk-", "SG." }, "\\b(?:npm_|hf_|hvs\\.|sk-|SG\\.)" LOOKS_RANDOM "[\\w.-]{30,}+" },
  { { "xoxb-", "xoxp-", "xoxa-", "xapp-", "akia", "asia", "aiza", "ya29." },
    "\\b(?:(?:xox[bpa]|xapp)-[\\w-]{10,}+|A[KS]IA[A-Z0-9]{16}\\b|AIza[\\w-]{35}|ya29\\.[\\w.-]{20,}+)" },
};

/* clang-format on */

const guint n_secret_kinds = G_N_ELEMENTS (secret_kinds);
