//! The commonest phrases in languages other than English.

use super::Cue;

pub const PATTERNS: &[(Cue, &str)] = &[
    (
        Cue::OtherPull,
        "下 一? 个 pr; 另 _? _? _? pr; 单 独 _? _? _? pr; 后 续 _? pr; 新 的? pr; 别 的 pr
        別 の? pr; 次 の pr; 別 途; 別 issue; 다 음 pr; 따 로 pr; 별 도 _? pr; 후 속 pr
        otro|outro|autre|próximo|proximo|siguiente|prochaine|prossima|altra pr
        pr separado|separada|aparte|séparée|dédiée|suivante
        separaten|eigenen|anderen|nächsten|neuen|folge pr
        отдельном|отдельным|следующем|другом pr|пр|пулреквесте",
    ),
    (
        Cue::NextRelease,
        "下 一? 个? 版 本 .. 再|支|处|改|移|删|加|修|优; 次 の? リ リ ー ス; próxima versión|versão; prochaine version",
    ),
    (
        Cue::Later,
        "后 续; 以 后 再; 之 后 再; 后 面 再; 回 头 再; 後 で; 後 ほ ど; 나 중 에; 추 후
        para después|depois|luego; más adelante; plus tard; später; позже
        后 面 _? _? 优|处|改|支|补; 有 空 再; 晚 点 再",
    ),
    (
        Cue::ForNow,
        "暂 时; 先 这 样; 一 旦; と り あ え ず; 일 단; por ahora|enquanto; vorerst; erstmal",
    ),
    (Cue::LooseTime, "以 后; 之 后; 未 来; 将 来; 后 面; 下 个; 今 後; después; depois; потом"),
    (
        Cue::Promise,
        "再 改|处|优|说|加|做|看; 后 续 _? 优|处|改|支|补; し ま す; 겠 습; haré; vou; ferai; сделаю|поправлю",
    ),
];
