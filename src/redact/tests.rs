use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Made up, and in two halves so that secret scanners leave this file alone.
fn token(prefix: &str) -> String {
    format!("{prefix}{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8")
}

#[test]
fn masks_what_is_between_the_marks() {
    let cases = [
        r#"    "ANTHROPIC_API_KEY": "«anything at all»","#,
        r#"+  "apiKey": "«abc»", "model": "opus""#,
        r#""command": "TOKEN=«abc» ./run.sh --password \"«two words»\" -v""#,
        r#""args": ["--token", "«abc»", "--verbose"]"#,
        r#""Authorization": "Bearer «abc»""#,
        r#""SLACK_WEBHOOK_URL": "«https://chat.test/a/b»""#,
        r#"{"password": "«a\"b»", "user": "x"}"#,
        "export DB_PASSWORD='«p@ss wörd»' && make",
        "PGPASSWORD=«p&ss» psql; MYSQL_PWD=«x» mysql",
        "SECRET_KEY_BASE=«abc» STRIPE_KEY=«def» rails s",
        "AWS_SECRET_ACCESS_KEY=«/Jalr/K7MDENG+bPxRfiCY» aws s3 ls",
        "echo ${API_TOKEN:-«fallback»}",
        "curl -H 'Authorization: Basic «dXNlcjpwYXNz»' -H \"X-Api-Key: «abc»\" localhost",
        "curl -H 'Cookie: «a=b; c=d»' localhost",
        "curl 'https://api.test/v1?access_token=«abc»&page=2&key=«a1b2c3d4»'",
        "curl -s -u admin:«hunter» https://api.test",
        "psql postgres://app:«p@ss»@db.test/app",
        "redis-cli -u redis://:«pass»@cache.test",
        "git clone https://«0123456789abcdef01234567»@git.test/a.git",
        "curl https://hooks.slack.com/services/«T00/B00/abcdef» -d @x",
        "mysql -u root -p«hunter» app",
        "sshpass -p «hunter» ssh -p 22 host",
        "docker login -u me -p «hunter» registry.test",
        "echo '«hunter»' | docker login -u me --password-stdin; echo hi | cat",
        "PASSWORD='«$ecret»' run",
        r#""HEADERS": "X-Api-Key: «abc»\nX-Other-Token: «def»""#,
        "npm config set //registry.test/:_authToken «abc»; KEY=«abc» curl --oauth2-bearer «def»",
        "«ghp_secret» «sk-ant-made-up-words» Bearer «abcdefghijklmnop»",
        "gh secret set NAME --body «abc»",
        "aws configure set aws_secret_access_key «abc»",
        "deploy --api-key «abc» --client-secret=«def»",
        "CREATE USER a IDENTIFIED BY '«abc»'; ALTER ROLE b PASSWORD '«def»'",
        "db:\n  password: «hunter»\n  host: x",
        "my password is «hunter2» today",
        "let token = \"«abc»\";",
        "const API_KEY: &'static str = \"«abc»\"; DB_PASSWORD: Optional[str] = '«def»'",
        "os.environ[\"API_KEY\"] = \"«abc»\"; config['password'] = '«def»'",
        r#"grep "token=" a.txt; rm b.txt; echo "ok"; TOKEN="« abc»""#,
        "git config --global github.token «abc»; git config user.name me; cargo login «def»",
        "docker login --password-stdin <<< «abc»; keytool -storepass «def» -keypass «ghi»",
        "kubectl create secret generic a --from-literal=db=«abc» --from-literal b=$B",
        "curl -b '«session=abc»' -u me:«def» a.test; curl -b jar.txt a.test",
        "twine upload -u me -p «abc» dist/*; htpasswd -b users me «def» && ls",
        "htpasswd -b users me «abc» 2>&1; htpasswd -nb me '«a b&c»' # add me",
        r#"echo "it's"; python -c "connect(password = '«)Xk29fj3kd»')""#,
        r#"echo '{"disk": "3.5\" HDD", "password": "«)Xk29fj3kd»"}'"#,
        "echo «abc» | vercel env add NAME; aws ssm put-parameter --name /a --value «def»",
        "user.set_password('«abc»'); other.set_password(typed)",
        "Server=db;Password=«abc»;Database=app",
        "-----BEGIN RSA PRIVATE KEY-----\n«MIIEow»\n«AB+/==»\n-----END RSA PRIVATE KEY-----",
        "jwt «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln».",
    ];
    for case in cases {
        let mut expected = String::new();
        for (index, part) in case.split(['«', '»']).enumerate() {
            expected.push_str(if index % 2 == 0 { part } else { MASK });
        }
        assert_eq!(mask(&case.replace(['«', '»'], "")), expected);
        assert_eq!(mask(&expected), expected);
    }
}

#[test]
fn masks_tokens_wherever_they_stand() {
    for prefix in ["ghp_", "sk-ant-api03-", "xoxb-", "AKIA", "npm_", ""] {
        let token = token(prefix);
        assert_eq!(mask(&format!("echo {token}|x")), "echo ***|x");
        assert_eq!(mask(&format!(r#""FOO": "{token}""#)), r#""FOO": "***""#);
        assert!(!mask(&format!(r"a\n{token}")).contains("a1B2"));
    }
}

#[test]
fn leaves_ordinary_text_alone() {
    let cases = [
        r#"curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://u:${PW}@a.test"#,
        r#""command": "TOKEN=\"$(cat ~/.token)\" API_KEY=$key run --token \"$1\"""#,
        r#""apiKeyHelper": "/bin/get-key.sh", "MAX_THINKING_TOKENS": "8000""#,
        r#""GOOGLE_APPLICATION_CREDENTIALS": "/home/me/key.json", "TOKEN_FILE": "x""#,
        r#""secret-file": "deny", "read-secret": "ask", "webhookEnv": "SLACK_WEBHOOK_URL""#,
        r#""deny": ["Read(./secrets/**)", "Bash(gh auth:*)", "Bash(npm token:*)"]"#,
        r#"git commit -m "auth: fix the password reset""#,
        "unexpected token: found `}`; the key is missing",
        "git checkout 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b",
        "session 3db0fa3f-1c78-402f-9457-ce61bba02e9d toolu_01A09q90qw90lq917835lq9",
        "grep -rn password src/v2/login.rs && kubectl get secret db-1",
        "mkdir -p a && ssh -p 22 host && mysql -p app && docker run -u 1000:1000 -p 80:80 x",
        "docker login --password-stdin -u me; sort --key 2; PWD=/srv TOKEN= make",
        "let token = lexer.next(); if token == other { auth::check(password) }",
        "npm_config_strict_peer_dependencies=true sk-learn-pipeline-tutorial-notes",
        "ssh://git@git.test:22/a.git https://a.test:8080/@scope/name",
        r#"grep -rn "password: " src; grep -n 'token = ' src/lexer.rs"#,
        "cat .env\nToken Bearer authentication",
        "AbstractSingletonProxyFactoryBeanV2Test",
        "/home/me/.claude/hooks/check-secret.sh: not found",
    ];
    for case in cases {
        assert_eq!(mask(case), case);
    }
}

#[test]
fn names_only_unmistakable_credentials() {
    let prompt = format!("use {} to push", token("ghp_"));
    assert_eq!(credential(&prompt), Some("a GitHub token"));
    let prompt = format!("AWS_SECRET_ACCESS_KEY={}", token("wxyz"));
    assert_eq!(credential(&prompt), Some("an AWS secret key"));
    for prompt in [
        "set PASSWORD=hunter2 in postgres://app:app@localhost",
        "keys look like ghp_xxxxxxxxxxxxxxxxxxxxxxxx or AKIAIOSFODNN7EXAMPLE",
        "parse files that start with -----BEGIN PRIVATE KEY----- and report them",
    ] {
        assert_eq!(credential(prompt), None, "{prompt}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

    #[test]
    fn ranges_are_ordered_and_within_lines(
        text in r#"(token|--password|Cookie|curl -u|mysql -p|a://|ghp_|eyJ|Bearer |-----BEGIN PRIVATE KEY-----|a1b2c3d4e5f6g7h8|[ =:@"'\\$&,é\n-]){0,24}"#
    ) {
        let mut end = 0;
        for range in secrets(&text) {
            prop_assert!(end <= range.start && !range.is_empty());
            end = range.end;
            prop_assert!(!text[range].contains('\n'));
        }
        prop_assert_eq!(mask(&text).matches('\n').count(), text.matches('\n').count());
    }
}
