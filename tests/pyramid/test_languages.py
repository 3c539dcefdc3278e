"""The texts here are model-written. Each language's are about different things."""

from itertools import permutations

import pytest

import evalkit

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")

TEXTS = {
    "fr": [
        "Le maire de la ville a annoncé la fermeture de la piscine pour les travaux.",
        "Les prix de la viande ont baissé dans le nord du pays, selon une étude.",
        "Un lion de la réserve est mort",
        "La grève des trains continue",
    ],
    "de": [
        "Der Bürgermeister hat die neue Brücke über den Fluss eröffnet, die lange geplant war.",
        "Die Preise für das Brot sind in den letzten Wochen gestiegen, und der Handel klagt.",
        "Die Katze schläft in der Sonne",
    ],
    "es": [
        "El alcalde de la ciudad anunció que el puente se cerrará por las obras.",
        "Los precios de la fruta bajaron en el norte del país, según un estudio de ayer.",
        "La huelga de los trenes",
    ],
    "ru": [
        "Мэр города открыл новый мост через реку, который строили пять лет.",
        "Цены на хлеб выросли, и это не нравится тем, кто живёт в деревне.",
        "Кошка спит на солнце и не хочет, чтобы её трогали.",
    ],
    "zh": [
        "市长今天宣布，这座新的大桥将在下个月通车。",
        "我的妹妹在学校的图书馆里看了一本关于动物的书。",
        "由于天气的原因，农民的水果价格在这个星期上涨了。",
    ],
    "ja": [
        "市長は新しい橋が来月に開通すると発表しました。",
        "妹は学校の図書館で動物についての本を読んでいます。",
        "天候のために、果物の値段が上がっていることが分かりました。",
    ],
    "ko": [
        "시장은 새 다리가 다음 달에 개통된다고 발표했다.",
        "여동생은 학교 도서관에서 동물에 관한 책을 읽고 있다.",
        "날씨 때문에 과일 값이 이번 주에 크게 오르고 있다.",
    ],
    "th": [
        "นายกเทศมนตรีประกาศว่าสะพานแห่งใหม่จะเปิดให้ใช้ในเดือนหน้า",
        "น้องสาวของฉันอ่านหนังสือเกี่ยวกับสัตว์ที่ห้องสมุดของโรงเรียน",
        "ราคาของผลไม้ที่ตลาดจะสูงขึ้นในสัปดาห์นี้เพราะว่าฝนไม่ตก",
    ],
    "ar": [
        "أعلن رئيس البلدية أن الجسر الجديد على النهر سوف يفتتح في الشهر المقبل.",
        "قرأت أختي كتابا عن الحيوانات في المكتبة التي تقع على طريق المدرسة.",
        "قال التجار إن أسعار الفاكهة ارتفعت في السوق بعد أن قل المطر.",
    ],
    "hi": [
        "महापौर ने कहा है कि नदी पर बना नया पुल अगले महीने से खुल जाएगा।",
        "मेरी बहन ने स्कूल के पुस्तकालय में जानवरों की एक किताब पढ़ी है।",
        "बारिश की कमी के कारण बाज़ार में फलों के दाम बढ़ गए हैं।",
    ],
    "tr": [
        "Belediye başkanı, nehir üzerindeki yeni bir köprünün gelecek ay açılacağını duyurdu.",
        "Kız kardeşim bu sabah okul için bir kitap okudu ve çok sevdi.",
        "Kuraklık nedeniyle bu hafta meyve ve sebze fiyatları çok arttı.",
    ],
    "vi": [
        "Thị trưởng cho biết cây cầu mới của thành phố sẽ được mở vào tháng sau.",
        "Em gái của tôi đã đọc một cuốn sách về các loài vật trong thư viện.",
        "Giá của các loại trái cây đã tăng trong tuần này vì không có mưa.",
    ],
    "sw": [
        "Meya wa mji alitangaza kwamba daraja jipya la mto litafunguliwa mwezi ujao.",
        "Dada yangu alisoma kitabu cha wanyama katika maktaba ya shule na rafiki wa darasa.",
        "Bei ya matunda na mboga imepanda katika soko kwa sababu ya ukame wa mwaka huu.",
    ],
    "und": [  # Welsh, which has no rules of its own
        "Mae maer y ddinas wedi agor y bont newydd ar yr afon yn y bore.",
        "Mae fy chwaer wedi darllen llyfr am anifeiliaid yn y llyfrgell ar y bryn.",
        "Mae pris y bara wedi codi yn y farchnad ar ddiwedd yr wythnos.",
    ],
}


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("code", TEXTS)
def test_unrelated_texts_score_next_to_nothing(code, is_named):
    peers, models = zip(*permutations(TEXTS[code], 2), strict=True)
    options = {"pyramids": "auto", "metrics": "softpan", "language": code if is_named else None}
    unrelated = evalkit.score(peers=list(peers), models=list(models), **options)
    assert unrelated["softpan"].max() < 0.05
    assert (evalkit.score(peers=TEXTS[code], models=TEXTS[code], **options)["softpan"] == 1).all()


@pytest.mark.parametrize(
    ("code", "peer"),
    [
        ("de", "Die neuen Brücken über den Fluss hat der Bürgermeister eröffnet."),
        ("ru", "Новый мост через реку открыт мэром города."),
        ("zh", "新大桥下个月通车，市长宣布。"),
        ("th", "สะพานแห่งใหม่จะเปิดเดือนหน้า นายกเทศมนตรีกล่าว"),
    ],
)
def test_a_paraphrase_is_found(code, peer):
    for language in (code, None):
        assert evalkit.match_scus(peer=peer, models=TEXTS[code][0], language=language).softpan > 0.3


@pytest.mark.parametrize(
    ("code", "model", "labels"),
    [
        (
            "de",
            "Die Stadt schließt das alte Hallenbad, weil das Dach kaltes Wasser durchlässt.",
            [
                "Die Stadt schließt das alte Hallenbad",
                "Die Stadt schließt das alte Hallenbad, weil das Dach kaltes Wasser durchlässt",
            ],
        ),
        (
            "es",
            "Madres y padres limpiaron la playa, pero el viento trajo más basura.",
            ["Madres y padres limpiaron la playa", "El viento trajo más basura"],
        ),
        (
            "zh",
            "北京今天下大雪；城市交通完全瘫痪。",
            ["北京今天下大雪", "城市交通完全瘫痪"],
        ),
    ],
)
def test_labels(run, tmp_path, code, model, labels):
    (tmp_path / "models.txt").write_text(model)
    output = tmp_path / "scus.csv"
    run("pyramid", "build", "--models", tmp_path / "models.txt", "--language", code, "-o", output)
    (pyramid,) = evalkit.read_pyramids(output).values()
    assert [scu.label for scu in pyramid.scus] == labels


def test_each_topic_is_read_in_its_own_language():
    peers = [texts[0][: len(texts[0]) * 2 // 3] for texts in TEXTS.values()]
    models = [texts[0] for texts in TEXTS.values()]
    together = evalkit.score(peers=peers, models=models, pyramids="auto")["softpan"][0]
    alone = [
        evalkit.match_scus(peer=a, models=b).softpan for a, b in zip(peers, models, strict=True)
    ]
    assert together.tolist() == alone
