import pytest
from links import links_in

SET = {
    ".env.example": "# A comment: NOT_ONE=1\n#DB_URL=postgres://\nexport PORT=80\n",
    "Dockerfile": 'ARG BUILD_ID\nENV DB_URL="a b=c" \\\n    LOG_LEVEL=info\n',
    "compose.yml": "services:\n  web:\n    environment:\n      - DB_URL=${PORT}\n    ports: [NOT_ONE]\n",
    "chart/pod.yaml": "{{- if .on }}\nspec:\n  env:\n  - name: DB_URL\n    value: {{ .Values.url }}\n{{- end }}\n",
    "map.yaml": "kind: ConfigMap\ndata:\n  LOG_LEVEL: debug\n",
    ".github/workflows/ci.yml": "jobs:\n  test:\n    env:\n      BUILD_ID: 1\n",
}


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_variable_is_one_symbol_wherever_it_is_set(make_project, start, line_end):
    project = make_project({path: start + text.replace("\n", line_end) for path, text in SET.items()})
    session = project.session()
    declared = {path: [(d.name, d.line) for d in session.snapshot.facts(path).definitions[1:]] for path in SET}
    assert declared == {
        ".env.example": [("DB_URL", 2), ("PORT", 3)],
        "Dockerfile": [("BUILD_ID", 1), ("DB_URL", 2), ("LOG_LEVEL", 3)],
        "compose.yml": [("DB_URL", 4)],
        "chart/pod.yaml": [("DB_URL", 4)],
        "map.yaml": [("LOG_LEVEL", 3)],
        ".github/workflows/ci.yml": [("BUILD_ID", 4)],
    }
    assert session.snapshot.problems == {}
    assert [(row.path, row.line) for row in project.api.refs("PORT").results] == [("compose.yml", 4)]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'import os\nos.environ["PORT"], os.getenv("DB_URL")  # os.environ["PORT"]'),
        ("a.ts", "\nconst { PORT } = process.env, url = import.meta.env.DB_URL"),
        ("a.go", 'package a\ntype C struct { Port int `env:"PORT"` }; var url = os.Getenv("DB_URL")'),
        ("A.java", 'class A {\nString a = System.getenv("PORT"), b = System.getenv().get("DB_URL"); }'),
        ("a.rb", '\nputs ENV["PORT"], ENV.fetch("DB_URL")'),
        ("a.php", "<?php\necho env('PORT'), $_ENV['DB_URL'];"),
        ("a.rs", 'fn main() {\nstd::env::var("PORT"); env::var_os("DB_URL"); }'),
        ("a.cs", 'class A { void B() {\nEnvironment.GetEnvironmentVariable("PORT"); GetEnv("DB_URL"); } }'),
    ],
)
def test_each_language_reads_the_environment(make_project, path, code):
    project = make_project({".env.example": "PORT=\nDB_URL=\n", path: code})
    assert links_in(project, path) == ["2 PORT -> .env.example#PORT", "2 DB_URL -> .env.example#DB_URL"]


def test_only_a_function_that_reads_the_environment_is_a_wrapper(make_project):
    project = make_project("""
        --- .env.example
        USE_TLS=1
        APP_DB_URL=
        --- conf.py
        import os
        from pydantic_settings import BaseSettings
        def flag(key): return os.getenv(key) == "1"
        def label(key): return key.lower()
        flag("USE_TLS")
        label("USE_TLS")
        class Settings(BaseSettings):
            model_config = dict(env_prefix="app_")
            db_url: str
    """)
    found = [row for row in links_in(project, "conf.py") if ".env" in row]
    assert found == ["5 USE_TLS -> .env.example#USE_TLS", "9 db_url -> .env.example#APP_DB_URL"]


def test_spring_reads_the_settings_of_its_own_service_in_every_profile(make_project):
    project = make_project("""
        --- shop/src/main/resources/application.yml
        mail:
          from-address: a
          hosts: [{name: b}]
        --- shop/src/main/resources/application-live.properties
        # mail.retries=1
        mail.from_address = c
        --- blog/src/main/resources/application.yml
        mail.from-address: d
        mail.retries: 2
        --- shop/src/main/java/Mail.java
        import org.springframework.beans.factory.annotation.Value;
        @ConfigurationProperties(prefix = "mail")
        class Mail {
            String fromAddress;
            @Value("${mail.retries:3}") int tries;
        }
    """)
    assert [row.replace("src/main/resources/", "") for row in links_in(project, "shop/src/main/java/Mail.java")] == [
        "4 fromAddress -> shop/application-live.properties#mail.from_address",
        "4 fromAddress -> shop/application.yml#mail.from-address",
        "5 mail.retries -> blog/application.yml#mail.retries",
    ]
    assert [(row.path, row.line) for row in project.api.refs("mail.retries").results] == [
        ("shop/src/main/java/Mail.java", 5)
    ]


def test_dotnet_reads_settings_by_section(make_project):
    project = make_project("""
        --- appsettings.json
        { // with a comment
          "Mail": {"Host": "a",}, "ConnectionStrings": {"Db": "b"} }
        --- Program.cs
        var host = builder.Configuration["Mail:Host"];
        builder.Configuration.GetSection("Mail").GetValue<string>("Host");
        builder.Configuration.GetConnectionString("Db");
    """)
    assert project.session().snapshot.problems == {}
    assert links_in(project, "Program.cs") == [
        "1 Mail:Host -> appsettings.json#Mail:Host",
        "2 Mail -> appsettings.json#Mail",
        "2 Host -> appsettings.json#Mail:Host",
        "3 Db -> appsettings.json#ConnectionStrings:Db",
    ]


def test_a_translation_is_the_key_in_the_source_language(make_project):
    project = make_project("""
        --- locales/en.json
        {"cart": {"empty": "Nothing here"}}
        --- locales/de.json
        {"cart": {"empty": "Nichts"}}
        --- config/locales/en.yml
        en:
          hello: Hello
        --- cart.ts
        t("cart.empty"), i18n.t("shop:cart.empty"), t("cart"), t("hello")
    """)
    assert links_in(project, "cart.ts") == [
        *["1 cart.empty -> locales/en.json#cart.empty"] * 2,
        "1 hello -> config/locales/en.yml#hello",
    ]


def test_a_config_that_does_not_parse_is_named_and_costs_only_itself(make_project):
    project = make_project({"application.yml": "a: [\n}", ".env.example": "A_B=1", "a.py": 'getenv("A_B")'})
    assert list(project.session().snapshot.problems) == ["application.yml"]
    assert links_in(project, "a.py") == ["1 A_B -> .env.example#A_B"]


def test_a_service_reads_the_variable_that_is_set_for_it(make_project):
    workload = "kind: Deployment\nmetadata:\n  name: {}\nspec:\n  env:\n    - name: PORT\n      value: '1'\n"
    project = make_project(
        {
            ".env.example": "PORT=1\n",
            "compose.yml": "services:\n  cart:\n    environment: [PORT=1]\n  pay-api:\n    environment: [PORT=2]\n",
            "deploy/all.yaml": "---\n".join(map(workload.format, ["cart", "pay-api"])),
            "src/cart/Dockerfile": "ENV PORT=1\n",
            "src/pay_api/main.py": "import os\nos.getenv('PORT')\n",
            "lib/net.py": "import os\nos.getenv('PORT')\n",
        }
    )

    def setters(path):
        session = project.session()
        links = session.linker.links(session.snapshot.facts(path))
        return sorted(f"{link.target.file.path}:{link.target.line}" for link in links if link.via == "key")

    assert setters("src/pay_api/main.py") == [".env.example:1", "compose.yml:5", "deploy/all.yaml:14"]
    assert len(setters("lib/net.py")) == 6


def test_a_substitution_in_a_manifest_is_never_the_variable_of_another(make_project):
    project = make_project("""
        --- .env
        TAG=1
        --- other/.env
        TAG=2
        --- compose.yml
        services:
          web:
            environment: {TAG: "${TAG}", ZONE: "${ZONE}"}
        --- ci.yml
        env: {ZONE: a}
        run: deploy ${ZONE}
        --- Dockerfile
        ARG ZONE
        RUN echo ${ZONE} ${TAG}
    """)
    assert links_in(project, "compose.yml") == ["3 TAG -> .env#TAG"]
    assert links_in(project, "ci.yml") == ["2 ZONE -> ci.yml#ZONE"]
    assert links_in(project, "Dockerfile") == ["2 ZONE -> Dockerfile#ZONE"]


def test_rails_reads_the_file_that_config_for_names(make_project):
    project = make_project("""
        --- config/shop.yml
        shared:
          host: <%= ENV.fetch("HOST") { "a: b" } %>
          limit: 1
        --- config/mail.yml
        production:
          host: b
        --- config/application.rb
        module Shop
          class Application < Rails::Application
            config.shop = config_for(:shop)
          end
          def self.config = Rails.application.config.shop
        end
        --- a.rb
        Shop.config[:host]
        Rails.configuration.shop.limit
        MAIL_CONFIG = Rails.application.config_for(:mail)
        MAIL_CONFIG.fetch("host")
        Other.config[:host]
    """)
    assert [row for row in links_in(project, "a.rb") if ".yml" in row] == [
        "1 host -> config/shop.yml#host",
        "2 limit -> config/shop.yml#limit",
        "4 host -> config/mail.yml#host",
    ]
    assert project.session().snapshot.problems == {}


@pytest.mark.parametrize(
    ("path", "messages"),
    [
        ("messages.en.xlf", '<trans-unit id="1"><source>cart.empty</source><target>Empty</target></trans-unit>'),
        ("messages.en.xlf", '<trans-unit id="1" resname="cart.empty"><source>Empty</source></trans-unit>'),
        ("messages.en.xlf", '<unit id="1"><notes/><segment><source><![CDATA[cart.empty]]></source></segment></unit>'),
        ("messages.en.yaml", "cart:\n  empty: Empty"),
        ("en_US.json", '{"translation": {"cart": {"empty": "Empty"}}}'),
    ],
)
def test_each_format_of_messages_gives_its_keys(make_project, path, messages):
    users = {
        "a.php": "<?php $translator->trans('cart.empty');",
        "a.twig": "{{ 'cart.empty'|trans }}",
        "a.gohtml": '{{ t "cart.empty" }}',
    }
    project = make_project({path: messages, **users})
    assert [links_in(project, user) for user in users] == [[f"1 cart.empty -> {path}#cart.empty"]] * 3


def test_a_variable_that_only_another_service_or_package_sets_is_a_guess(make_project):
    project = make_project("""
        --- compose.yml
        services:
          cart: {environment: [PORT=1]}
          mail: {environment: [SMTP_HOST=a]}
        --- tools/package.json
        {}
        --- tools/.env
        API_KEY=1
        --- src/mail/main.py
        --- src/cart/main.py
        import os
        os.getenv("PORT"), os.getenv("SMTP_HOST"), os.getenv("API_KEY")
    """)
    assert links_in(project, "src/cart/main.py") == ["2 PORT -> compose.yml#PORT"]
    assert links_in(project, "src/cart/main.py", guesses=True) == [
        "2 SMTP_HOST -> compose.yml#SMTP_HOST",
        "2 API_KEY -> tools/.env#API_KEY",
    ]
