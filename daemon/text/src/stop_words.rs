//! Lists of words that tell no text from another, for a [`Vocabulary`](crate::Vocabulary).
//!
//! Each form of a word is listed. Stems would not do: "normally" has the stem of "normalize".

/// The commonest words of English. Documented measures rest on exactly these twenty.
pub const FUNCTION_WORDS: &str =
    "a an and are as at be by for from in is it of on or the to when with";

/// The rest of grammar, the halves of contractions, and the hedges and courtesies of a review.
pub const REVIEW_FILLER: &str = "\
    about above after again all already also although am another any anything anywhere around \
    because been before being below both but can cannot could did do does doing done each either \
    else etc ever every everywhere few had has have having here how however i if into its many may \
    me might more most much must my not now off one ones only other others otherwise our out over \
    same shall should since so some something still such than that their them then there these \
    they this those though through too up us very via was we were what where whether which while \
    who why will within would yet you your \
    aren couldn d didn doesn don isn ll m re s shouldn t ve won wouldn \
    actually anyway best better bit currently even feel feels fine good guess idea just know let \
    lets like likely little look looks lot maybe mind nice nit nits ok okay perhaps please pr \
    pretty probably quite rather really right see seem seems sense simply stuff suggest suggestion \
    suggestions sure thank thanks thing things think want wants way well worth yeah yes";

/// Words that say that something is to change, and not what.
pub const CHANGE_WORDS: &str = "\
    add added adding adds change changed changes changing code fix fixed fixes fixing make makes \
    making need needed needs new use used uses using";
