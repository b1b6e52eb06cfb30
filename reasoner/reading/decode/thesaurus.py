"""A small model-written thesaurus of everyday English, for words that word vectors do not relate."""

# Broad kinds of thing. They also name the entities of a graph that has no labels.
_KINDS = (
    "person people individuals | company companies firm businesses | organisation organizations"
    " | country countries nation nations | city cities town towns | place places location locations"
    " | book books novel novels | film films movie movies picture pictures | song songs track tracks"
    " | album albums record records | band bands group groups | game games | team teams club clubs"
    " | school schools university universities | product products item items | event events"
    " | animal animals species | plant plants | disease diseases illness | drug drugs medicine | gene genes"
    " | document documents paper papers article articles | software program programs application"
    " | vehicle vehicles car cars | building buildings | customer customers client clients"
    " | supplier suppliers vendor vendors | employee employees staff"
)
KINDS = [kind.split() for kind in _KINDS.split("|")]

# Nouns, then after the slash verbs, for one idea.
IDEAS = [
    tuple(part.split(",") for part in idea.split("/"))
    for idea in """\
author,authors,writer,writers,screenwriter,screenwriters/write,wrote,written,authored,penned
script,scripts,screenplay,scenario,story,text/scripted
creator,creators,maker,inventor/create,created,made,invented,built
actor,actors,cast,actress,star,stars,performer/act,acted,acts,star,starred,appear,appeared,appears,play,played,featured
director,directors,filmmaker/direct,directed,directs
producer,producers,manufacturer/produce,produced,manufactured
singer,singers,vocalist,artist/sing,sings,sang,sung,performed
founder,founders/found,founded,started,established
owner,owners/own,owns,owned
buyer,buyers,purchaser/buy,bought,purchase,purchased,ordered
seller,supplier,vendor/sell,sold,supply,supplies,supplied
employer,workplace/work,works,worked,employed
manager,boss,supervisor/manage,manages,supervises
reviewer,reviewers,critic,critics/review,reviewed
follower,followers/follow,follows
member,members/belong,belongs,joined
winner,winners/win,won,awarded
spouse,husband,wife,partner/married,marry
parent,parents,mother,father/
child,children,son,daughter,kids/
sibling,siblings,brother,sister/
birth,birthday/born
death/died,die
location,place,address/located,based,situated,live,lives
nationality,citizenship/
profession,occupation,job/
education,school,university,college/studied,attended,graduated
religion,faith/believe,worship
gender,sex/
genre,genres,kind,type,types,sort,category,style/classified
tag,tags,keyword,keywords,topic,topics,subject,subjects,theme,themes,words,terms/describe,describes,described,tagged,about
language,languages,tongue/speak,spoken,speaks
currency,money/pay
release,publication,premiere/release,released,published,come out,launched
rating,score,reputation/rated
popularity,votes,fame/popular,famous
price,cost/costs,priced
length,duration,runtime/long,lasts
height,elevation,altitude/high,tall
population,inhabitants/
slogan,tagline,motto/
neighbour,neighbours,neighbors,border,borders/borders,border,adjoins
route,routes,flight,flights,connection,destinations/fly,connects,reach
cause,causes,reason/caused,causes
treatment,cure,remedy/treats,treat,cures
painter,illustrator,designer,architect/painted,drew,designed
composer,music,soundtrack/composed
publisher,distributor,studio/distributed
capital,headquarters/
revenue,earnings,profit,budget,salary,worth/earn,earned,grossed,paid
weight,size,colour,shape,temperature,weather/weigh,weighs
phone,email,website/contact
symptom,symptoms,ingredient,ingredients/
dependency,dependencies,requirement/depends,requires,needs""".splitlines()
]


def kind_words(word: str) -> list[str]:
    return next((kind for kind in KINDS if word in kind), [])


def mates(word: str) -> list[str]:
    """The other words for the same kind or idea, as the same part of speech."""
    groups = [*KINDS, *(part for idea in IDEAS for part in idea)]
    return [other for group in groups if word in group for other in group if other != word]


def idea_words(word: str) -> tuple[list[str], list[str]]:
    """The nouns and the verbs for the idea that a word names."""
    for nouns, verbs in IDEAS:
        if word in nouns or word in verbs:
            return nouns, list(filter(None, verbs))
    return [], []
