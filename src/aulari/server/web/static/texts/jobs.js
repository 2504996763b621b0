// The texts of jobs.
// Spanish, Catalan and Basque are model-translated.

export default {
  jobs: { en: "Jobs", es: "Tareas", ca: "Tasques", eu: "Atazak" },
  lead: {
    en: "What the server does for your courses. Unfinished and failed jobs come first.",
    es: "Lo que hace el servidor para tus cursos. Primero van las tareas pendientes y las fallidas.",
    ca: "El que fa el servidor per als teus cursos. Primer hi ha les tasques pendents i les fallides.",
    eu: "Zerbitzariak zure ikastaroetarako egiten duena. Amaitu gabeak eta huts egindakoak daude lehenik.",
  },
  prepare: {
    en: "Prepare the recording",
    es: "Preparar la grabación",
    ca: "Preparar l'enregistrament",
    eu: "Grabazioa prestatu",
  },
  transcribe: { en: "Transcribe", es: "Transcribir", ca: "Transcriure", eu: "Transkribatu" },
  translate: { en: "Translate", es: "Traducir", ca: "Traduir", eu: "Itzuli" },
  learn: {
    en: "Learn the corrections",
    es: "Aprender las correcciones",
    ca: "Aprendre les correccions",
    eu: "Zuzenketak ikasi",
  },
  measure: {
    en: "Measure the error",
    es: "Medir el error",
    ca: "Mesurar l'error",
    eu: "Errorea neurtu",
  },
  all: { en: "All", es: "Todas", ca: "Totes", eu: "Guztiak" },
  waiting: { en: "Waiting", es: "En espera", ca: "En espera", eu: "Zain" },
  running: { en: "Running", es: "En marcha", ca: "En marxa", eu: "Martxan" },
  done: { en: "Done", es: "Terminada", ca: "Acabada", eu: "Eginda" },
  failed: { en: "Failed", es: "Fallida", ca: "Fallida", eu: "Huts eginda" },
  cancelled: { en: "Cancelled", es: "Cancelada", ca: "Cancel·lada", eu: "Bertan behera" },
  byState: {
    en: "Jobs by state",
    es: "Tareas por estado",
    ca: "Tasques per estat",
    eu: "Atazak egoeraren arabera",
  },
  cancel: { en: "Cancel", es: "Cancelar", ca: "Cancel·la", eu: "Utzi" },
  retry: { en: "Retry", es: "Reintentar", ca: "Reintenta", eu: "Saiatu berriro" },
  more: {
    en: "{state}: show more",
    es: "{state}: mostrar más",
    ca: "{state}: mostra'n més",
    eu: "{state}: erakutsi gehiago",
  },
  workers: {
    en: ["1 worker is running", "{count} workers are running"],
    es: ["1 proceso de trabajo activo", "{count} procesos de trabajo activos"],
    ca: ["1 procés de treball actiu", "{count} processos de treball actius"],
    eu: ["Lan-prozesu bat martxan", "{count} lan-prozesu martxan"],
  },
  noWorker: {
    en: "No worker is running, so jobs wait. Whoever runs the server can start one with:",
    es: "No hay ningún proceso de trabajo activo, así que las tareas esperan. Quien gestione el servidor puede iniciar uno con:",
    ca: "No hi ha cap procés de treball actiu, així que les tasques esperen. Qui gestioni el servidor en pot iniciar un amb:",
    eu: "Ez dago lan-prozesurik martxan; beraz, atazak zain daude. Zerbitzariaren arduradunak honela abiaraz dezake bat:",
  },
  noJobs: {
    en: "No jobs here",
    es: "Aquí no hay tareas",
    ca: "Aquí no hi ha tasques",
    eu: "Hemen ez dago atazarik",
  },
  noJobsAdvice: {
    en: "Uploading a lecture starts the jobs that transcribe and translate it.",
    es: "Al subir una clase empiezan las tareas que la transcriben y la traducen.",
    ca: "En pujar una classe comencen les tasques que la transcriuen i la tradueixen.",
    eu: "Eskola bat igotzean, hura transkribatzeko eta itzultzeko atazak hasten dira.",
  },
};
