//! Why a reading is offered, or a number passed over.

macro_rules! reasons {
    ($($name:ident => $text:literal,)+) => {
        /// The stages pass these on, and only people get the words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Reason { $($name,)+ }

        /// The words for each reason, in its order.
        pub const REASONS: &[&str] = &[$($text,)+];
    };
}

reasons! {
    // What settles a format.
    Asked => "This format was asked for.",
    Link => "It comes from a link to this platform.",
    Markup => "It comes from a Discord mention, emoji or command.",
    Key => "Its key or column names this platform.",
    Twin => "The same ID stands elsewhere in the text, with this platform named.",
    Twins => "IDs of the same column or field stand elsewhere in the text, with this platform named.",
    Time => "Its time agrees with one written beside it.",
    Times => "The IDs of its column or field agree with the times written beside them.",
    Doubtful => "Its date is in the future, so the ID or the format is probably wrong.",

    // What speaks for a guess, or against it.
    Preferred => "This layout is preferred, and its date is possible.",
    Day => "Its date agrees with one written beside it.",
    LastHour => "It would have been made within the last hour.",
    LastDay => "It would have been made within the last day.",
    LastWeek => "It would have been made within the last week.",
    Recent => "The newest ID of its column or field would have been made within the last week.",
    Mention => "The text before it mentions this platform.",
    Record => "Its record names this platform, or links to it.",
    Siblings => "Other IDs in the text are of this layout.",
    Group => "The low bits of the IDs in its column or field suit this layout.",
    DiscordBits => "Its worker and sequence are typical of Discord.",
    DiscordWorker => "Its date is possible, and its worker is one of Discord's.",
    XBits => "Its datacenter and sequence are typical of X.",
    XDatacenter => "Its date is possible, and its datacenter is one of X's.",
    TiktokBits => "Its lowest bits are typical of TikTok.",
    Counter => "Its date is possible, and its lowest bits look like a counter.",
    FirstOfTick => "Its date is possible, and it is the first ID of its tick.",
    GraphId => "It lies among the numbers that Instagram gives to comments and accounts.",
    Possible => "Its date is possible.",
    FirstMonth => "It would date from the layout's first month, as any small number does.",
    Future => "Its date would be in the future.",

    // What a shape says.
    Base62 => "As base62, its date is possible.",
    Typed => "It has the prefix and 11 characters of a typed Edgeflake ID.",
    Shortcode => "It reads as the shortcode of an Instagram post.",
    PictureName => "It is the name of a picture saved from X.",
    Tsid => "It has the 13 characters of a TSID.",
    Ulid => "It has the 26 characters of a ULID.",
    Uuid => "It has the shape of a UUID.",
    ObjectId => "It has the 24 hexadecimal digits of a MongoDB ObjectId.",
    Ksuid => "It has the 27 characters of a KSUID.",
    Tid => "It has the 13 characters of a Bluesky TID.",
    TypeId => "It has the prefix and 26 characters of a TypeID.",
    Xid => "It has the 20 characters of an xid.",
    Cuid => "It has the 25 characters of a CUID.",
    PushId => "It has the 20 characters of a Firebase push ID.",

    // Why a number is passed over.
    Scattered => "The numbers of its column or field are scattered like random ones.",
    NoEvidence => "Its date would be possible, but no link, key, title, time or pattern of bits supports one.",
    NoLayout => "No known layout gives it a plausible date.",
    Foreign => "It belongs to a platform whose numbers hold no known time.",
    Negative => "It is negative.",
    Amount => "It is part of an amount, a fraction or a phone number.",
    NamedOtherwise => "Its key or column names something that is no ID.",
    Timelike => "It reads as a time.",
    Lookalike => "It looks like a round figure, a constant, a date stamp or a card number.",
    Word => "It reads as a word.",
    Short => "It is shorter than most IDs, and nothing shows it to be one.",
    TooLarge => "It has more than 64 bits.",
    Fragment => "It is a piece of the link before it.",
}

impl Reason {
    pub fn text(self) -> &'static str {
        REASONS[self as usize]
    }
}
