"""The words that people put in headers and cells, in English, Chinese, Japanese and Korean."""

import re
import unicodedata
from functools import lru_cache

_PLACE = (
    "spot|scenicspot|site|location|attraction|venue|place|park|museum|poi|destination|facility|counter|sensor"
    "|station|景区|景点|景區|景點|地点|地點|场馆|站点|点位|施設|観光地|スポット|場所|관광지|장소|시설|지점|명소"
)
_PEOPLE = (
    "visitors?|visits?|visitation|counts?|attendance|admissions?|entries|entrances|guests|people|persons|pax"
    "|footfall|pedestrians?|tourists?|arrivals|headcount|traffic|volume|tickets"
    "|[游遊旅]客|客流|人流|人[数數次员員]|接待|入[园園场場館馆山込]|[进進][园園]|[参參][观觀]|访客"
    "|来[場園館訪客]|観光客|利用者|客数|방문|관람|입장|관광객|이용객|인원"
)
_FILLER = (
    "daily|hourly|total|number|num|no|nof|of|all|day|per|sold|actual|sum|cumulative|in"
    "|[当每本]?日|[总總総]|累[计計]|合[计計]|实际|景区|[数數量者客人込み]|일별|일일|총|전체|합계|[객자수]"
)
_TOTAL = (
    "(grand|sub|daily|monthly|weekly|year)?(totals?|sum)|average|mean|overall|all(sites|spots|locations|day)?"
    "|[合总總総小累共][计計]|总数|総数|計|平均|全体|全部|합계|총계|소계|총합|계|평균|전체"
    "|totale|totaal|totalt|gesamt|summe|summa|insgesamt|yhteensä|razem|celkem|итого|всего"
)

# A header takes the first role whose pattern matches all of its letters and digits.
ROLES = {
    "date": "(visit|entry|admission|count|review|business|calendar|local|observation)?"
    "(date|day)(time|ofvisit)?"
    "|ds|timestamp|posted(at|on)?|(统计|入园|游玩|参观|评论|发布)?日期(时间)?|日付|年月日|日時|日にち"
    "|(入場|来場|利用|投稿)日|날짜|(기준|방문|관람|작성)?일[자시]|(기준|방문|관람|작성)일|datum|fecha|data",
    "time": "(entry|visit|scan|start)?(time|hours?)(ofday|slot|beginning|ending)?|hr|slot"
    "|(入园)?(时间|時間)[段帯]?|时段|小时|時刻|時|시간대?|시각",
    "year": "year|yr|年份?|년도?|연도",
    "month": "month|月份?|월",
    "day": "dayofmonth|mdate|日|일",
    "spot_id": f"({_PLACE})(id|code|no|number|key|编号|编码|代码|コード|番号|코드|번호)",
    "spot": f"({_PLACE})(name|名称?|名稱|명|이름)?",
    "name": "(event)?name|title|名称|名稱|名前|이름|명칭",
    "total": _TOTAL,
    "visitors": f"({_FILLER})*({_PEOPLE})({_PEOPLE}|{_FILLER})*|in|value|y",
    "quantity": "(ticket)?(qty|quantity)|partysize|groupsize|数量|张数|票数|枚数|수량|매수",
    "ticket": "(ticket|order|booking|transaction|receipt)(id|no|number|code|ref)?|barcode"
    "|订单编?号|票号|チケット番号|注文番号|(주문|티켓|예매)번호",
    "part": "(ticket|visitor|customer)(type|category|class)|gate|entrance|channel"
    "|票种|票型|渠道|入口|券種|권종",
    "group": "(adults?|child(ren)?|kids|seniors?|students?|concessions?|(non)?members?|groups?"
    "|paid|free|domestic|foreign(ers)?|international|online|walkin|(fe)?male)(visitors|tickets)?"
    "|(成人|儿童|学生|老人|散客|团队|[内外]宾|免票|购票|大人|小人|子供|[有無]料|個人|団体|日本人|外国人)(人?数)?"
    "|([내외]국인|[유무]료|성인|어린이|청소년|개인|단체)(관람객|입장객|방문객)?수?",
    "status": "status|状态|状態|상태",
    "lat": "lat|latitude|纬度|緯度|위도",
    "lon": "lon|lng|long|longitude|经度|経度|經度|경도",
    "capacity": "(daily|max)?capacity|(最大|日)*承载量|容量|定員|収容人数|수용인원|정원",
    "geometry": "geometry|geom|wkt",
    "temp_c": "(mean|avg|average|air)?temp(erature)?(2m)?(mean|avg)?[cf]?|tavg|tmean"
    "|(平均)?([气気氣][温溫]|温度)|(평균)?기온",
    "temp_max": "(max|maximum|high)temp(erature)?[cf]?|temp(erature)?(2m)?max|tmax|最高[气気]?温度?|최고기온",
    "temp_min": "(min|minimum|low)temp(erature)?[cf]?|temp(erature)?(2m)?min|tmin|最低[气気]?温度?|최저기온",
    "precip_mm": "(precip(itation)?|rain(fall)?|prcp)(sum)?(mm|in)?|降[水雨]量?(の合計)?|雨量|일?강수량",
    "humidity_pct": "(mean|avg)?(relative)?humidity(2m)?(mean|pct)?|rh|(平均)?(相对)?湿度|(평균)?(상대)?습도",
    "wind_kmh": "(mean|avg)?wind(speed)?(10m)?(mean)?(kmh|ms|mph)?|(平均)?[风風]速|(평균)?풍속",
    "text": "(review)?(text|content|body)|review|(评论|评价|点评|評論)(内容)?|内容"
    "|口コミ|レビュー|本文|리뷰|후기|내용",
    "rating": "(star)?rating|stars?|score|评分|評分|星级|評価|평점|별점",
    "from_spot_id": "(from|origin|source)(spot)?(id)?|起点|出发地|出発地|출발지",
    "to_spot_id": "(to|target)(spot)?(id)?|终点|目的地|到着地|도착지",
    "trips": "trips|flows?|流量|移動数|이동량",
    "start": "(start|begin)(date|day)?|开始(日期)?|開始日?|시작일?",
    "end": "(end|until)(date|day|time)?|结束(日期|时间)?|終了日?|종료일?",
    "kind": "(event)?(kind|type)|category|类型|类别|種類|種別|종류|유형|구분",
    "note": "notes?|remarks?|comments?|memo|description|备注|備註|備考|说明|비고|메모",
    "id": "(row|record|object|f)?id|no|nr|index|row|unnamed\\d+|序号|编号|番号|번호|순번|연번",
    "ignore": "week(day|end|no|number|ofyear)?|day(ofweek|ofyear|name|type)|dow|quarter|season|(is)?holiday"
    "|weather|out|exits?|age|zip(code)?|postcode|phone|aqi|searchindex|altitude|elevation|target|budget"
    "|空气质量|风力|pm25|author|user(name|id)?|星期几?|周几?|曜日?|요일|天[气気候]|날씨|节假日|年龄|出园(人数)?"
    "|(.*(revenue|price|amount|income|sales|fee|lastyear|previousyear|yoy|percent|收入|金额|票价|同比|环比|同期"
    "|売上|金額|料金|前年|매출|금액|요금|전년).*)|(purchase|order|booking|created|updated|export)(date|time|at)",
}
CLOSED = re.compile(
    r"closed?|shut|(暂停|停止)(开放|营业)|[闭閉休][园園馆館业業]日?|定休日?|休み|(정기)?휴[관무장원]일?"
)
MONTHS = (
    "jan|ene|genn|tammi",
    "feb|f[eé]v|helmi",
    "m[aä]r|maalis|mrt",
    "a[pbv]r|huhti",
    "ma[yig]|mei|touko",
    "jun|juin|giu|kesä",
    "jul|juil|lug|heinä",
    "aug|ao[uû]|ago|elo",
    "se[pt]|syys",
    "o[ckt]t|out|loka",
    "nov|marras",
    "d[eé][cz]|dic|joulu",
)

_PATTERNS = {role: re.compile(pattern) for role, pattern in ROLES.items()}
_TOTAL_LABEL = re.compile(
    rf"(^|[\W\d_])({_TOTAL.replace('all(sites|spots|locations|day)?', 'all$')})(\b|$)|[合总総小][计計]"
)
_LONGEST_HEADER = 40


def fold(text: str) -> str:
    """One spelling for texts that differ in letter case, width, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()).rstrip(".")


@lru_cache(maxsize=4096)
def role_of(header: str) -> str | None:
    """What a header says that its column holds. A unit in brackets does not matter."""
    letters = re.sub(r"[(\[].*?[)\]]|[\W_]", "", fold(header[:200]))
    if "%" in header and not _PATTERNS["humidity_pct"].fullmatch(letters):
        return "ignore"
    if len(letters) > _LONGEST_HEADER:
        return None
    known = (role for role, pattern in _PATTERNS.items() if pattern.fullmatch(letters))
    return next(known, "id" if re.search(r"^id | id$", fold(header)) else None)


def mentions_people(header: str) -> bool:
    """True for "Park visitors" and "进沟人数", but not for "Visitor Centre"."""
    return bool(re.search(f"({_PEOPLE})[数數量者客객자수 ]*$", fold(header)))


def mentions_total(text: str) -> bool:
    """True for "Total", "March total" and "3月合计"."""
    return bool(_TOTAL_LABEL.search(fold(text)))
