import base64
import shutil
import ssl
import subprocess

import pytest

from gleanery.crawl import CrawlSettings, Fetcher, Reason, SiteStopped
from gleanery.errors import InputError
from tests.support.server import Reply, fetch, fetch_all, public_network, redirect

PAGE = "<h1>Lamp</h1>"
LOGIN = f"Basic {base64.b64encode(b'ann:hunter2').decode()}"
SECRETS = {"basic_auth": "ann:${SHOP_PASSWORD}", "headers": {"X-Api-Key": "${SHOP_PASSWORD}"}}


@pytest.fixture(autouse=True)
def _password(monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "hunter2")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A certificate for shop.test that is its own authority, and a server context that uses it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out ca.pem -subj /CN=shop.test "
        "-addext subjectAltName=DNS:shop.test"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "ca.pem", folder / "key.pem")
    return folder / "ca.pem", context


def test_credentials_go_to_their_own_site_only(serve):
    other = serve({"/": PAGE})
    site = serve({"/robots.txt": redirect(other.url("/rules")), "/": redirect(other.url())})
    assert fetch(site.url(), allow_hosts=[other.url()], **SECRETS).status == 200
    assert {(a.headers["Authorization"], a.headers["X-Api-Key"]) for a in site.requests} == {(LOGIN, "hunter2")}
    assert {(a.headers["Authorization"], a.headers["X-Api-Key"]) for a in other.requests} == {(None, None)}


def test_credentials_of_an_https_site_are_not_sent_in_the_clear(serve):
    site = serve({"/": PAGE})
    fetch_all(site.url().replace("http:", "https:"), [site.url()], **SECRETS)
    assert (site.paths, site.requests[-1].headers["Authorization"]) == (["/"], None)


def test_a_secret_can_come_from_a_file(serve, tmp_path):
    (tmp_path / "login").write_text("ann:hunter2\r\n", encoding="utf-8-sig")
    site = serve({"/": PAGE})
    fetch(site.url(), basic_auth=f"${{file:{tmp_path / 'login'}}}")
    assert site.requests[-1].headers["Authorization"] == LOGIN


@pytest.mark.parametrize(
    "settings",
    [
        {"basic_auth": "ann:hunter2"},
        {"headers": {"Authorization": "Bearer hunter2"}},
        {"headers": {"cookie": "id=hunter2"}},
        {"proxy": "http://ann:hunter2@proxy.test:3128"},
    ],
)
def test_settings_refuse_a_literal_secret_without_repeating_it(settings):
    with pytest.raises(InputError, match="environment variable") as raised:
        CrawlSettings(**settings)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"basic_auth": "${NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE, which is not set"),
        ({"basic_auth": "${SHOP_PASSWORD}"}, "colon"),
        ({"headers": {"X-Note": "${SHOP_PASSWORD}\r\nX-Other: 1"}}, "line break"),
        ({"proxy": "socks5://ann:${SHOP_PASSWORD}@proxy.test:1080"}, "HTTP or HTTPS"),
        ({"ca_file": "absent.pem"}, "absent.pem"),
        ({"ca_file": __file__}, "PEM"),
        ({"cookies": "absent.txt"}, "absent.txt"),
    ],
)
def test_a_wrong_setting_is_an_input_error_before_any_request(serve, settings, message):
    site = serve()
    with pytest.raises(InputError, match=message) as raised:
        fetch(site.url(), **settings)
    assert "hunter2" not in str(raised.value)
    assert site.requests == []


def test_cookies_txt_gives_the_site_its_own_live_cookies(serve, tmp_path):
    lines = [
        "# Netscape HTTP Cookie File",
        "#HttpOnly_.shop.test\tTRUE\t/\tFALSE\t0\tsession\ta/b=c",
        "www.shop.test\tFALSE\t/\tFALSE\t99999999999\tuser[id]\t7",
        "www.shop.test\tFALSE\t/\tFALSE\t1000\texpired\t1",
        "www.shop.test\tFALSE\t/\tTRUE\t0\tsecure\t1",
        "www.shop.test\tFALSE\t/admin\tFALSE\t0\telsewhere\t1",
        ".other.test\tTRUE\t/\tFALSE\t0\ttheirs\t1",
    ]
    (tmp_path / "cookies.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    site, other = serve({"/": PAGE}), serve({"/": PAGE})
    urls = [site.url(host="www.shop.test"), other.url(host="other.test")]
    network = public_network("www.shop.test", "other.test")
    fetch_all(urls[0], urls, network, cookies=tmp_path / "cookies.txt", allow_hosts=urls[1:])
    assert sorted(site.requests[-1].headers["Cookie"].split("; ")) == ["session=a/b=c", "user[id]=7"]
    assert (other.paths, other.requests[-1].headers["Cookie"]) == (["/"], None)


def test_a_crawl_with_cookies_does_not_log_itself_out(tmp_path):
    paths = ["/logout", "/account/sign_out?x=1", "/wp-login.php?action=logout", "/blog/logout-tips"]
    for cookies, refused in ((tmp_path / "cookies.txt", paths[:3]), (None, [])):
        fetcher = Fetcher(["shop.test"], CrawlSettings(cookies=cookies))
        assert [path for path in paths if fetcher.refusal(f"https://shop.test{path}") == Reason.LOGOUT] == refused


def test_a_bad_line_in_cookies_txt_is_named_but_not_shown(serve, tmp_path):
    (tmp_path / "cookies.txt").write_text("# cookies\nsession=hunter2\n")
    with pytest.raises(InputError, match=r"cookies\.txt:2: ") as raised:
        fetch(serve().url(), cookies=tmp_path / "cookies.txt")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("from_environment", [False, True])
def test_requests_go_through_the_proxy(serve, monkeypatch, from_environment):
    proxy = serve({"http://shop.test/": PAGE})
    settings = {"proxy": proxy.url("", "ann:${SHOP_PASSWORD}@proxy.test")}
    if from_environment:
        monkeypatch.setenv("http_proxy", settings.pop("proxy").replace("${SHOP_PASSWORD}", "hunter2"))
    assert fetch("http://shop.test/", public_network("proxy.test"), **settings).status == 200
    assert proxy.requests[-1].headers["Proxy-Authorization"] == LOGIN


def test_a_proxys_refusal_does_not_show_its_password(serve):
    proxy = serve({"*": Reply(status=407)})
    with pytest.raises(SiteStopped, match="the proxy answered 407") as raised:
        fetch("https://shop.test/", public_network(), proxy=proxy.url("", "ann:${SHOP_PASSWORD}@127.0.0.1"))
    assert "hunter2" not in str(raised.value)
    assert proxy.requests[0].method == "CONNECT"


def test_a_private_authority_is_trusted_only_when_named(serve, certificate):
    ca_file, context = certificate
    url = serve({"/": PAGE}, tls=context).url(host="shop.test")
    assert fetch(url, public_network("shop.test"), ca_file=ca_file).status == 200
    with pytest.raises(SiteStopped, match="ca_file"):
        fetch(url, public_network("shop.test"))


def test_a_certificate_for_another_name_is_refused(serve, certificate):
    ca_file, context = certificate
    site = serve({"/": PAGE}, tls=context)
    network = public_network("shop.test", "www.shop.test")
    [failure] = fetch_all(site.url(host="shop.test"), [site.url(host="www.shop.test")], network, ca_file=ca_file)
    assert failure.reason == Reason.TLS
