"""Error pages, walls, and real pages that look a little like them. The classifier is not trained on these."""

MENU = "".join(f"<li><a href=/{number}>Section {number}</a></li>" for number in range(9))
TEASERS = "".join(
    f"<div class=card><h3><a href=/s{number}>{title}</a></h3><p>{text}</p></div>"
    for number, (title, text) in enumerate(
        [
            ("A new roof for the old mill", "Volunteers laid four thousand tiles in a single weekend."),
            ("The last night train", "After ninety years the sleeper to the coast makes its final run."),
            ("Pears are early this year", "Growers put it down to a mild March and a dry June."),
        ]
    )
)
BANNER = (
    "<div id=cookie-notice><p>We and our partners use cookies to personalise ads and measure traffic. "
    "You can withdraw consent whenever you like.</p><button>Accept all</button><button>Reject</button></div>"
)
FIELDS = "<input name=u><input type=password>"


def bare(title, content):
    return f"<!doctype html><meta charset=utf-8><title>{title}</title><body>{content}"


def in_site(title, content):
    return bare(
        f"{title} – Heron",
        f"<header><a href=/>Heron</a><ul>{MENU}</ul></header><div id=content>{content}</div>"
        f"<div class=sidebar>{TEASERS}</div><footer><p>© 2025 Heron Media Ltd. All rights reserved.</p></footer>",
    )


def notice(heading, *paragraphs, frame=in_site, after=""):
    return frame(heading, f"<h1>{heading}</h1>{''.join(f'<p>{one}</p>' for one in paragraphs)}{after}")


ERRORS = {
    "nginx": bare("404 Not Found", "<center><h1>404 Not Found</h1></center><hr><center>nginx/1.25.3</center>"),
    "tomcat": bare(
        "HTTP Status 500", "<h1>HTTP Status 500 – Internal Server Error</h1><p><b>Type</b> Exception Report"
    ),
    "php": bare("", "<b>Warning</b>: mysqli_connect(): (HY000/1040): Too many connections in <b>/srv/db.php</b>"),
    "varnish": notice("Error 503 Backend fetch failed", "Guru Meditation:", "XID: 88213", frame=bare),
    "teasers": notice("We can’t find that page", "It might be an old link. Here is what others read.", after=TEASERS),
    "banner": notice("Page not found", "That address leads nowhere on our site.", after=BANNER),
    "playful": notice("Uh-oh!", "The page you wanted has wandered off. Head back to the home page and start over."),
    "upkeep": notice("Down for maintenance", "We are upgrading our systems. Check back in an hour.", frame=bare),
    "de": notice("Das tut uns leid", "Die aufgerufene Seite gibt es bei uns nicht (mehr)."),
    "de-server": notice("Dienst nicht verfügbar", "Der Server ist überlastet. Laden Sie die Seite später neu."),
    "fr": notice("Cette page n’existe plus", "Nous ne parvenons pas à trouver ce que vous cherchez."),
    "es": notice("No encontramos esa página", "Es posible que la dirección esté mal escrita."),
    "pt": notice("Essa página sumiu", "O endereço que você tentou acessar não foi encontrado."),
    "it": notice("Ops, pagina inesistente", "Non riusciamo a trovare quello che cerchi."),
    "nl": notice("Deze pagina bestaat niet meer", "Gebruik de zoekfunctie om verder te gaan."),
    "pl": notice("Ups! Nie ma takiej strony", "Sprawdź, czy adres jest poprawny."),
    "ru": notice("Ничего не нашлось", "Страница, которую вы открыли, удалена или ещё не создана."),
    "tr": notice("Aradığınız sayfaya ulaşılamıyor", "Bağlantı hatalı ya da sayfa silinmiş."),
    "ar": notice("لم يتم العثور على الصفحة", "يبدو أن الرابط قديم."),
    "zh": bare("提示信息", "<table><tr><td>对不起，该文章不存在或已下线！<br><a href=/>返回</a></table>"),
    "ja": notice("該当するページがありません", "アクセスしようとしたページは削除されたか、URLが変更されています。"),
    "ko": notice("존재하지 않는 페이지입니다", "주소를 다시 한번 확인하시기 바랍니다."),
}
WALLS = {
    "challenge": bare("Hold on", "<h1>heron.example</h1><h2>Confirming that you are human. This takes a few seconds."),
    "blocked": notice("Request blocked", "Our systems flagged automated traffic from your network.", frame=bare),
    "captcha": notice("Help us keep the site safe", "Tick the captcha to show you aren’t a bot.", after="<input>"),
    "consent": bare("Heron", f"<div role=dialog><h2>Cookies on Heron</h2>{BANNER}</div>"),
    "login": in_site("Account", f"<h2>Sign in</h2><form>Email {FIELDS} Password <button>Go</button></form>"),
    "private": notice("Restricted area", "Only signed-in staff can open this page.", "Password", after=FIELDS),
    "age": notice("Welcome to the distillery", "Are you old enough to drink? You must be 21 or over.", frame=bare),
    "de-consent": notice(
        "Willkommen bei Heron",
        "Nutzen Sie unser Angebot mit Werbung. Dafür speichern 143 Partner Cookies auf Ihrem Gerät.",
        "Ein Widerruf der Einwilligung ist jederzeit möglich.",
        after="<button>Einverstanden</button>",
        frame=bare,
    ),
    "de-login": notice("Kundenlogin", "Loggen Sie sich mit E-Mail und Passwort ein.", after=FIELDS),
    "fr-bot": notice("Êtes-vous un robot ?", "Faites glisser le curseur pour accéder au site.", frame=bare),
    "fr-age": notice("Bienvenue au domaine", "Pour visiter ce site, vous certifiez être majeur et avoir 18 ans."),
    "es-login": notice("Accede a tu cuenta", "Escribe tu correo y tu contraseña.", after=FIELDS),
    "it-consent": notice("Prima di continuare", "Usiamo i cookie di profilazione con il tuo consenso.", frame=bare),
    "ru-bot": notice("Проверка", "Нам нужно убедиться, что вы не робот. Поставьте галочку.", frame=bare),
    "zh-bot": bare("验证中心", "<div>为了保护账号安全，请依次点击图中文字完成验证</div>"),
    "zh-login": in_site("提示", f"<div>本版块只对会员开放，登录后可见</div>账号 密码 {FIELDS}"),
    "ja-age": notice("20歳以上ですか", "ここから先はお酒に関する情報を含みます。年齢をお答えください。", frame=bare),
    "ko-login": notice("회원 전용", "로그인 후 이용해 주십시오.", after=FIELDS),
}
REAL = {
    "notice": notice("Pool shut until noon", "The pool is unavailable this morning while a pump is replaced. Sorry!"),
    "under-banner": notice("Choir practice moves", "From May we meet on Thursdays in the chapel hall.", after=BANNER),
    "beside-login": notice(
        "Plot 14 is free",
        "The allotment by the gate has come free. Ask the secretary if you want it.",
        after=f"<aside><h3>Log in</h3>Username Password {FIELDS}</aside>",
    ),
    "on-404": notice(
        "The history of 404 Not Found",
        "A story has it that the code was named after a room at a laboratory in Geneva. There was no such room.",
        "The first digit marks a mistake by the client, and the other two were simply the next that were free.",
        "Designers have since turned the error page into a small art form, with games and apologies.",
    ),
    "on-cookies": notice(
        "Who reads the cookie banner?",
        "Hardly anyone does, a survey suggests. Nine in ten visitors press Accept all within two seconds.",
        "Privacy campaigners say that consent which is given so quickly means little, and want browsers to answer.",
    ),
    "on-outage": notice(
        "Ticket site crashes as sale opens",
        "Fans met an internal server error for most of Friday morning. The promoter blamed bots.",
    ),
    "missing-walker": notice("Missing walker not found", "Police called off the search at dusk and resume at dawn."),
    "poem": notice("Gone", "Nothing is here now<br>but the gate, and the grass<br>that leans through it.", frame=bare),
    "contact": notice("Get in touch", "Leave your name and email and we will ring you.", after="<input><input>"),
    "de": notice("Sperrung der Talstraße", "Die Straße ist ab Montag nicht befahrbar. Bitte folgen Sie der Umleitung."),
    "fr": notice("Cantine fermée", "En raison d’une grève, le service ne sera pas assuré mardi."),
    "es": notice("Se suspende el partido", "El campo no está disponible por la lluvia. Se jugará más tarde."),
    "ru": notice("Приём перенесён", "К сожалению, врач не сможет принять вас в пятницу."),
    "zh": notice("道路施工", "人民路本周封闭施工，车辆无法通行，请绕行。"),
    "zh-on-errors": notice(
        "网站出现502怎么办", "先看反向代理的日志，再确认后端进程是否还在。我遇到的多半是超时设得太短。"
    ),
    "ja": notice("臨時休業", "誠に勝手ながら、明日は休業いたします。またのご来店をお待ちしております。"),
    "ko": notice("단수 안내", "배관 공사로 내일 오전에는 물을 사용할 수 없습니다."),
    "sw": notice("Soko jipya", "Soko jipya litafunguliwa Jumatatu asubuhi karibu na kituo cha basi.", frame=bare),
}
HELP = {
    "es-password": notice(
        "Cómo restablecer tu contraseña",
        "En la página de inicio de sesión, pulsa «He olvidado mi contraseña» e introduce tu correo.",
        "Recibirás un enlace válido durante una hora.",
    ),
    "nl-cookies": notice(
        "Cookiebeleid",
        "Deze website gebruikt alleen functionele cookies. Die zijn nodig om uw winkelwagen te onthouden.",
    ),
    "no-banner": notice(
        "Why I removed the cookie banner", "This site no longer uses cookies, so there is nothing to accept or reject."
    ),
    "ru-404": notice(
        "Как исправить ошибку 404 в WordPress",
        "Если все записи выдают «Страница не найдена», откройте настройки постоянных ссылок и нажмите «Сохранить».",
    ),
}
