// The texts around the reference of the API.
// Spanish, Catalan and Basque are model-translated.

export default {
  title: {
    en: "API reference",
    es: "Referencia de la API",
    ca: "Referència de l'API",
    eu: "APIaren erreferentzia",
  },
  groups: {
    en: "Groups of operations",
    es: "Grupos de operaciones",
    ca: "Grups d'operacions",
    eu: "Eragiketa-taldeak",
  },
  start: { en: "First steps", es: "Primeros pasos", ca: "Primers passos", eu: "Lehen urratsak" },
  startAdvice: {
    en: "With a key in AULARI_KEY, these commands list your courses and upload a lecture to course 1.",
    es: "Con una clave en AULARI_KEY, estas órdenes listan tus cursos y suben una clase al curso 1.",
    ca: "Amb una clau a AULARI_KEY, aquestes ordres llisten els teus cursos i pugen una classe al curs 1.",
    eu: "AULARI_KEY aldagaian gako bat jarrita, komando hauek zure ikastaroak zerrendatzen dituzte eta eskola bat igotzen dute 1. ikastarora.",
  },
  makeKey: { en: "Create a key", es: "Crea una clave", ca: "Crea una clau", eu: "Sortu gako bat" },
  inEnglish: {
    en: "The reference below is the server's own description of its API, in English.",
    es: "La referencia que sigue es la descripción que el servidor da de su API, en inglés.",
    ca: "La referència següent és la descripció que el servidor fa de la seva API, en anglès.",
    eu: "Beheko erreferentzia zerbitzariak bere APIaz ematen duen deskribapena da, ingelesez.",
  },
};
