import { apiImporter } from '../../chat/api-importer';

export default apiImporter('anthropic', 'Anthropic Messages');
