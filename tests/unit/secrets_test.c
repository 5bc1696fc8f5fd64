#include "bot/text/random_words.h"
#include "bot/text/secrets.h"

#include <string.h>

#define M SECRET_MARK
#define RANDOM "Zm9vYmFy0123456789abcdEFGHijklMNOPqrstUV"
#define UNNAMED "h4Tq9ZxW2nKd7RfB5sYc8LmV"
#define BEGIN                                                                                                \
  "-----BEGIN RSA PRIVATE "                                                                                  \
  "KEY-----"
#define END                                                                                                  \
  "-----END RSA PRIVATE "                                                                                    \
  "KEY-----"

static void
assert_redacted (const char *text, const char *expected)
{
  g_autofree char *redacted = secrets_redact (text);
  g_assert_cmpstr (redacted, ==, expected);
}

static void
test_redacts (void)
{
  static const char *const cases[][2] = {
    { "+ export DB_PASSWORD=hunter two", "+ export DB_PASSWORD=" M " two" },
    { "password = 'two words' next", "password = '" M "' next" },
    { "{\"client_secret\":\"abc\",\"id\":1}", "{\"client_secret\":\"" M "\",\"id\":1}" },
    { "msg=\"{\\\"token\\\": \\\"abc\\\"}\"", "msg=\"{\\\"token\\\": \\\"" M "\\\"}\"" },
    { "users:\n  token: abcdef\nnext", "users:\n  token: " M "\nnext" },
    { "user: \"kubeadmin\", and password: \"a-b-c\"", "user: \"kubeadmin\", and password: \"" M "\"" },
    { "logging in with token: a1b2c3d4e5 as admin", "logging in with token: " M " as admin" },
    { "oc login --token abcdef --server x", "oc login --token " M " --server x" },
    { "AWS_SECRET_ACCESS_KEY=" RANDOM, "AWS_SECRET_ACCESS_KEY=" M },
    { "DB_PASS=hunter2 MYSQL_PWD='a b' x", "DB_PASS=" M " MYSQL_PWD='" M "' x" },
    { "SIGNING_KEY=" RANDOM " make", "SIGNING_KEY=" M " make" },
    { "+ oc login -u kubeadmin -p AbCdE-fGhIj host:6443", "+ oc login -u kubeadmin -p " M " host:6443" },
    { "sshpass -p 'a b' ssh -p 22 host", "sshpass -p '" M "' ssh -p 22 host" },
    { "<password>hunter2</password>", "<password>" M "</password>" },
    { "clone https://" RANDOM "@git.example.com/a", "clone https://" M "@git.example.com/a" },
    { "SECRET_KEY_BASE=" RANDOM, "SECRET_KEY_BASE=" M },
    { "X-BUGZILLA-API-KEY: abc", "X-BUGZILLA-API-KEY: " M },
    { "{\"auths\":{\"quay.io\":{\"auth\":\"dXNlcjpwYXNz\"}}}",
      "{\"auths\":{\"quay.io\":{\"auth\":\"" M "\"}}}" },
    { "  .dockerconfigjson: " RANDOM, "  .dockerconfigjson: " M },
    { "client-key-data: " RANDOM "==", "client-key-data: " M },
    { "echo eyJhdXRocyI6" RANDOM " | base64 -d", "echo " M " | base64 -d" },
    { "-H 'Authorization: Basic dXNlcjpw' -v", "-H 'Authorization: Basic " M "' -v" },
    { "sent Bearer " RANDOM, "sent Bearer " M },
    { "Set-Cookie: session=abc; Path=/", "Set-Cookie: session=" M },
    { "clone https://bot:p@ss@git.example.com/a@b", "clone https://bot:" M "@git.example.com/a@b" },
    { "curl -u bot:hunter2 host", "curl -u bot:" M " host" },
    { "GET /a?X-Amz-Signature=" RANDOM "&b=1", "GET /a?X-Amz-Signature=" M "&b=1" },
    { "got eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhIn0." RANDOM ".", "got " M "." },
    { "as sha256~" RANDOM, "as sha256~" M },
    { "with ghp"
      "_" RANDOM " and AKIA"
      "ABCDEFGHIJKLMNOP",
      "with " M " and " M },
    { BEGIN "\n" RANDOM "\n12:00 " RANDOM "\nab==\n" END "\nnext",
      BEGIN "\n" M "\n" M "\n" M "\n" END "\nnext" },
    { "\"" BEGIN "\\n" RANDOM "\\n" END "\\n\"", "\"" BEGIN M END "\\n\"" },
    { "[cut]\n" RANDOM "\nab==\n" END, "[cut]\n" M "\n" M "\n" END },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_redacted (cases[i][0], cases[i][1]);
}

/* In each, § stands for the secret. */
static void
assert_shapes (const char *const *shapes, const char *secret)
{
  for (; *shapes != NULL; shapes++)
    {
      g_autoptr (GString) text = g_string_new (*shapes);
      g_autoptr (GString) expected = g_string_new (*shapes);
      g_string_replace (text, "§", secret, 0);
      g_string_replace (expected, "§", M, 0);
      assert_redacted (text->str, expected->str);
    }
}

static void
test_a_name_gives_away_any_value (void)
{
  static const char *const shapes[] = {
    "[{\"name\": \"SMTP_PASSWORD\", \"value\": \"§\"}]",
    "{\\\"name\\\":\\\"API_KEY\\\",\\\"value\\\":\\\"§\\\"}",
    "{'value': '§', 'name': 'DB_PASS'}",
    "{\n  \"name\": \"QUAY_TOKEN\",\n  \"value\": \"§\"\n}",
    "  - name: QUAY_TOKEN_RW\n    value: §\n  - name: A",
    "10:00:01.5 - name: DB_PASSWORD\n10:00:01.6   value: '§'",
    "v1.EnvVar{Name:\"CLIENT_SECRET\", Value:\"§\", ValueFrom:(*v1.EnvVarSource)(nil)}",
    "EnvVar{Name:CLIENT_SECRET,Value:§,ValueFrom:nil,}",
    "{Name:DB_PASSWORD Value:§ ValueFrom:nil}",
    "{User:app Password:§ Host:db}",
    "map[password:§ user:app]",
    "Login(user='app', password=SecretStr('§'))",
    "{b'password': b'§'}",
    "env['DB_PASSWORD'] = '§'",
    "{:password=>\"§\"}",
    "<property name=\"db.password\" value=\"§\"/>",
    "<entry key=\"token\">§</entry> <apiKey>§</apiKey>",
    "<name>DB_PASSWORD</name>\n<value>§</value>",
    "<server user=\"app\" password=\"§\"/>",
    "{&quot;password&quot;:&quot;§&quot;,&quot;id&quot;:1}",
    "next=%7B%22token%22%3A%22§%22%7D",
    "next=%2Fin%3Fpassword%3D§%26page%3D2",
    "GET /in?access_token=§&page=2",
    "password:\n  §\nuser: app",
    "token: |\n  §\n",
    "Password: \n§\nsu: Authentication failure",
    "[sudo] password for ci:\n§\n",
    "Password for 'https://ci@git.example.com': \n§\n",
    "- name: API_KEY\n  value: >-\n    §\n",
    "- value: §\n  name: API_TOKEN",
    "E   {'name': 'DB_PASSWORD',\nE    'value': '§'}",
    "args:\n- --password\n- §\n",
    "ParameterKey=DbPassword,ParameterValue=§",
    "\"https:\\/\\/ci:§@git.example.com\\/a\"",
    "DEPLOY_TOKEN_STAGING=§ make",
    "    DB_PASSWORD:      §\n",
    "skopeo copy --src-creds § a b",
    "helm install --db-password § chart",
    "['tool', '--password', '§']",
    "keytool -list -storepass §",
    "mysql -u root -p§ shop",
    "redis-cli -h cache -a § ping",
    "sqlcmd -S db -U sa -P §",
    "htpasswd -c -B -b users.txt ann §",
    "openssl rsa -passin pass:§",
    "echo § | podman login -u ci --password-stdin",
    "curl --user=ci:§ host",
    "Server=db;Uid=app;Pwd=§;Database=shop",
    "Host=db;Password=§;Port=5432",
    "dsn app:§@tcp(db:3306)/shop",
    "jdbc:oracle:thin:app/§@db:1521",
    "to=postgres%3A%2F%2Fapp%3A§%40db",
    "CREATE USER app IDENTIFIED BY '§'",
    "Header{\"Authorization\":[]string{\"Bearer §\"}}",
    "map[Authorization:[Basic § x]]",
    "{\"Name\": \"/shop/db/password\", \"Type\": \"SecureString\", \"Value\": \"§\"}",
    "{\"token\":[]byte(\"§\")}",
    "get(url, auth=('ci', '§'))",
    "new NetworkCredential(\"ci\", \"§\")",
    "<wsse:Password Type=\"PasswordText\">§</wsse:Password>",
    "<input type=\"password\" name=\"pw\" value=\"§\">",
    "next=password%253D§",
    "[\"password\"]=>\n  string(12) \"§\"",
    "PASSWORD=$'§'",
    "SSHPASS=§ sshpass -e ssh host",
    "{\"adminPass\": \"§\"}",
    "requirepass §",
    "REDISCLI_AUTH=§ redis-cli",
    "Uid=sa;Pwd={§};",
    "curl -sSfu ci:§ host",
    "openssl enc -aes-256-cbc -k §",
    "dotnet nuget push a.nupkg -k §",
    "cargo login §",
    "codecov -t §",
    "7z a -p§ a.7z b",
    "security unlock-keychain -p § build",
    "signtool sign /f a.pfx /p § a.exe",
    "sqlplus app/§@db",
    "lftp -u ci,§ host",
    "mc alias set s3 https://minio admin §",
    "rabbitmqctl add_user app §",
    "echo app:§ | chpasswd",
    "ConvertTo-SecureString \"§\" -AsPlainText",
    "https://ann@example.com:§@git.example.com/a",
    NULL,
  };
  assert_shapes (shapes, "correcthorse");
  assert_shapes (shapes, UNNAMED);
}

static void
test_a_weak_name_gives_away_a_random_value (void)
{
  static const char *const shapes[] = {
    "Authorization: §",
    "aws configure set aws_secret_access_key §",
    "machine git.example.com login ci password §",
    "the token is § now",
    "('api_key', '§')",
    "setPassword(\"§\")",
    "\"SecretString\": \"§\"",
    "Your token:\n§\n",
    "{'auth': '§'}",
    "GET /maps?key=§&zoom=2",
    "tls.key: §",
    "{ user: 'app', pass: '§' }",
    "kubeadm join --certificate-key §",
    "Your token is:\n\n§\n",
    "| DB_PASSWORD | § |",
    "https://§@git.example.com/a",
    "https://§:x-oauth-basic@git.example.com/a",
    NULL,
  };
  assert_redacted ("postgres://app:ab/cd+ef@db/shop", "postgres://app:" M "@db/shop");
  assert_redacted ("[('password', 'hunter2000')]", "[('password', '" M "')]");
  assert_shapes (shapes, UNNAMED);
  assert_redacted ("id: LS0tLS1CRUdJTiBFQyBQ" RANDOM "\n  " RANDOM "\n  ab==\nnext one",
                   "id: " M "\n" M "\n" M "\nnext one");
}

static void
test_a_value_in_the_next_piece (void)
{
  static const char *const pieces[] = { "token=abc\n- name: DB_PASSWORD\n", "  value: abc\n", "next\n" };
  SecretState state = { 0 };
  g_autoptr (GString) out = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    secrets_redact_append (&state, pieces[i], strlen (pieces[i]), out);
  g_assert_cmpstr (out->str, ==, "token=" M "\n- name: DB_PASSWORD\n  value: " M "\nnext\n");
}

static void
test_random_words (void)
{
  static const char *const cases[][2] = {
    { "refused " UNNAMED ".", "refused " M "." },
    { "got 'u7Kd/9sWq+T2xLp0Rz/4HvNc8YbE1mGj5AfQ3oXi'", "got '" M "'" },
    { "open /var/lib/application/storage/sessions/" UNNAMED,
      "open /var/lib/application/storage/sessions/" M },
    { "as q7w2k9x4m1z8r5t3v6b0n2j4h8", "as " M },
    { "https://ci.example.com/log?t=" UNNAMED, "https://ci.example.com/log?t=" M },
    { "https://ci.example.com/tasks/" UNNAMED },
    { "request id: " UNNAMED ", integrity sha512-" UNNAMED },
    { "commit 3f786850e387550fdab836ed7e6dc881de23001b pod 0B1F6A52-77C1-4F0E-9D55-3A1C2E7F8B90" },
    { "TestIPv6DualStackOnAWSWithOVN2 in HTTP2ConnectionPoolMaxIdleTest" },
    { "pod/ovnkube-node-7d9f8b6c5d-x7k2p_openshift-ovn 4.18.0-0.nightly-2025-01-02-030405 déjà" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *redacted = random_words_redact (cases[i][0]);
      g_assert_cmpstr (redacted, ==, cases[i][cases[i][1] != NULL]);
    }
}

static void
test_leaves_errors_alone (void)
{
  static const char *const cases[] = {
    "failed to get token: connection refused",
    "invalid bearer token: expired",
    "secret \"serving-cert\" not found",
    "Couldn't get secret openshift-dns/metrics-tls: timed out",
    "\"No sandbox\" secret=\"openshift-dns/metrics-tls\"",
    "automountServiceAccountToken: false",
    "PASSWORD=$PASSWORD token=\"\" secretName: tls",
    "password=[masked] again",
    "GET http://localhost:3000/@vite/client and https://cdn:8443/a/b@2x.png",
    "pulling docker://registry:5000/team/app@sha256:3f786850e387",
    "pip install git+ssh://git@git.example.com/team/lib@v1.2",
    "fields = ('password', 'email')",
    "run `cargo login` first, or cargo login failed",
    "| token | expired |",
    "INFO - TEST-PASS | dom/webgl2/test_a.html | as expected",
    "userPass: 12 adminPass=false",
    "pull https://registry:5000/a@sha256:0123 from asia-east1",
    "conflict on secrets \"capi-token\": the object has been modified",
    "cloud-credential 4.18.0-0.nightly True",
    "container=prod-bearer-token pod=a-12345678 expandSecret=on --upload-secret=/secrets/key.json",
    "python -u D:\\build\\run.py",
    "[sig-auth] tokens expire",
    "TOKEN_FILE=token.txt SECRET_NAME=db1 PASSWORD_MIN_LENGTH=12 max_tokens=4096",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n      name: db",
    "EnvVar{Name:DB_PASSWORD,Value:,ValueFrom:&EnvVarSource{FieldRef:nil,},}",
    "{\"name\":\"MODE\",\"value\":\"fast\"},{\"name\":\"API_TOKEN\",\"valueFrom\":{}}",
    "secret:\n  secretName: tls\nPassword:\nTraceback",
    "[sudo] password for ci:\nSorry, try again.\nPassword:\nsrc/login2.c",
    "secret builder-token-x7k2p not found; fields ['user', 'password', 'email']",
    "password authentication failed for user \"app\"; the password is incorrect",
    "Authorization: denied by policy",
    "SyntaxError: Unexpected token '<' at Token::parse (token.rs:12)",
    "psql --no-password shop; mysql -h db -P 3306 -p shop; ssh -p 22 host",
    "--- FAIL: TestTokenRefresh (0.01s) key=openshift-dns/default tls.key: permission denied",
    "TESTS_PASS=12 OLD_PWD=/home/ci SORT_KEY=name SSH_KEY=/etc/keys/id_ed25519_for_the_runner",
    "docker login -u ci -p $PASSWORD; clone ssh://git@git.example.com/a",
    "-----BEGIN CERTIFICATE-----\nZm9vYmFy0123456789abcdEFGHijklMNOPqrstUV\n-----END CERTIFICATE-----",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_redacted (cases[i], cases[i]);
}

static void
test_a_key_spans_pieces_and_ends_without_its_end (void)
{
  static const char *const pieces[] = { BEGIN "\n" RANDOM "\n", RANDOM "\n", "ab==\n", "error: cut\n" };
  SecretState state = { 0 };
  g_autoptr (GString) out = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    secrets_redact_append (&state, pieces[i], strlen (pieces[i]), out);
  g_assert_cmpstr (out->str, ==, BEGIN "\n" M "\n" M "\n" M "\nerror: cut\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/secrets/redacts", test_redacts);
  g_test_add_func ("/secrets/leaves-errors-alone", test_leaves_errors_alone);
  g_test_add_func ("/secrets/key-spans-pieces", test_a_key_spans_pieces_and_ends_without_its_end);
  g_test_add_func ("/secrets/named", test_a_name_gives_away_any_value);
  g_test_add_func ("/secrets/weakly-named", test_a_weak_name_gives_away_a_random_value);
  g_test_add_func ("/secrets/value-in-next-piece", test_a_value_in_the_next_piece);
  g_test_add_func ("/secrets/random-words", test_random_words);
  return g_test_run ();
}
